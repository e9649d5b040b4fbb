import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import type { AlertChannel } from '../../core/api/alerts.ts';
import { ApiError, fieldError, messageOf, wordError } from '../../core/errors.ts';
import { type Need, needsOf } from '../../core/session/needs.ts';
import type { Session } from '../../core/session/session.ts';
import { onceResumed } from '../../core/session/state.ts';
import { withoutSecrets, withoutTokens } from '../../core/text/without-secrets.ts';
import { TRIGGER_WORDS } from '../../core/wording/triggers.ts';
import type { Hub } from '../hub.ts';
import type { Cancel } from '../lib/clock.ts';
import { SecretFiles } from '../secrets.ts';
import type { Table } from '../store/table.ts';
import { type Address, type Alert, sendAlert } from './send.ts';

const MAX_CHANNELS = 20;
const TEXT_CHARS = 500;
const RETRIES_MS = [2000, 30_000, 300_000];
const NO_ADDRESS = {
  en: 'Its address is missing. Add the channel again.',
  zh: '它的地址已丢失，请重新添加这个渠道。',
};

/** Tells the person elsewhere when a session has needed them for a while. Each need goes out once. */
export class Alerts {
  readonly #hub: Hub;
  readonly #channels: Table<AlertChannel>;
  /** By channel and session: the start of the last need that was sent. */
  readonly #sent: Table<number>;
  readonly #addresses: SecretFiles<Address>;
  readonly #timers = new Map<string, { since: number; cancel: Cancel }>();
  readonly #problems = new Map<string, string>();

  static async open(hub: Hub, channels: Table<AlertChannel>): Promise<Alerts> {
    return new Alerts(hub, channels, await hub.store.table('alertsSent', z.number()));
  }

  private constructor(hub: Hub, channels: Table<AlertChannel>, sent: Table<number>) {
    this.#hub = hub;
    this.#channels = channels;
    this.#sent = sent;
    this.#addresses = new SecretFiles(hub.home, 'alerts');
    const { registry } = hub.sessions;
    const unsubscribe = registry.changed.subscribe(({ after }) => this.#follow(after));
    const unsubscribeLeft = registry.left.subscribe((token) => {
      for (const { id } of channels.values()) this.#cancel(`${id} ${token}`);
    });
    for (const session of registry.all()) this.#follow(session);
    hub.onStop(() => {
      unsubscribe();
      unsubscribeLeft();
      for (const key of this.#timers.keys()) this.#cancel(key);
    });
  }

  list() {
    return Promise.all(
      [...this.#channels.values()].map(async (channel) => {
        const problem = await this.#addresses
          .read(channel.id)
          .then(
            ({ url }) => (url ? this.#problems.get(channel.id) : NO_ADDRESS[this.#hub.settings.language]),
            messageOf,
          );
        return { ...channel, problem };
      }),
    );
  }

  async add({
    url,
    secret,
    ...choices
  }: Address & Pick<AlertChannel, 'service' | 'kinds' | 'afterMs'>): Promise<string> {
    const { host, username, password } = new URL(url);
    if (username || password)
      throw fieldError('url', {
        en: 'must hold no user name or password; give a token as the secret',
        zh: '不能带用户名或密码，请把令牌填作密钥',
      });
    const id = `al_${randomBytes(4).toString('hex')}`;
    await this.#addresses.write(id, { url, secret });
    // Counted only now, since others may have been added meanwhile.
    if (this.#channels.size >= MAX_CHANNELS) {
      await this.#addresses.remove(id);
      throw new ApiError(429, 'too_many_channels', {
        en: `The hub is at its limit of ${MAX_CHANNELS} alert channels.`,
        zh: `提醒渠道已达 ${MAX_CHANNELS} 个的上限。`,
      });
    }
    this.#channels.set(id, { ...choices, id, host, createdAt: this.#hub.clock.now() });
    await this.#announce();
    return id;
  }

  async remove(id: string): Promise<void> {
    this.#channels.delete(this.#require(id).id);
    for (const [key] of this.#sent.entries()) if (key.startsWith(id)) this.#sent.delete(key);
    for (const key of this.#timers.keys()) if (key.startsWith(id)) this.#cancel(key);
    this.#problems.delete(id);
    await this.#announce();
    await this.#addresses.remove(id);
  }

  test(id: string): Promise<void> {
    const text = TRIGGER_WORDS[this.#hub.settings.language].alert.test;
    return this.#send(this.#require(id), { kind: 'test', title: 'Persistent Chat', text });
  }

  #follow(session: Session): void {
    // The latest, since a channel remembers only up to when it has told.
    const needs = needsOf({ ...session, ...onceResumed(session) }).sort((a, b) => a.since - b.since);
    for (const { id, kinds, createdAt, afterMs } of this.#channels.values()) {
      const key = `${id} ${session.token}`;
      const need = needs.findLast(({ kind }) => kinds.includes(kind));
      if (need && this.#timers.get(key)?.since === need.since) continue;
      this.#cancel(key);
      if (needs.length === 0) this.#sent.delete(key);
      if (!need) continue;
      // Times that lie ahead are from before the clock was set back, and neither silence nor delay an alert.
      const now = this.#hub.clock.now();
      const toldUpTo = this.#sent.get(key) ?? createdAt;
      if (toldUpTo > now ? need.since === toldUpTo : need.since <= toldUpTo) continue;
      const delaysMs = [Math.min(need.since - now, 0) + afterMs, ...RETRIES_MS];
      this.#schedule({ id, key, since: need.since, alert: this.#word(session, need) }, delaysMs);
    }
  }

  #cancel(key: string): void {
    this.#timers.get(key)?.cancel();
    this.#timers.delete(key);
  }

  #schedule(
    due: { id: string; key: string; since: number; alert: Alert },
    [delayMs, ...laterMs]: number[],
  ): void {
    if (delayMs === undefined) return;
    const { id, key, since, alert } = due;
    const stillStands = (): boolean => this.#timers.get(key)?.since === since && !!this.#channels.get(id);
    const cancel = this.#hub.clock.after(delayMs, async () => {
      try {
        await this.#send(this.#require(id), alert);
        if (stillStands()) this.#sent.set(key, since);
      } catch {
        if (stillStands()) this.#schedule(due, laterMs);
      }
    });
    this.#timers.set(key, { since, cancel });
  }

  /** No token or other secret leaves the machine. */
  #word({ title }: Session, { kind, reason }: Need): Alert {
    const { key, settings } = this.#hub;
    const { language } = settings;
    const label = TRIGGER_WORDS[language].alert[kind];
    const safe = (text: string): string => withoutTokens(withoutSecrets(text, [key])).slice(0, TEXT_CHARS);
    return { kind, title: safe(`${label}: ${title}`), text: safe(reason[language] || label) };
  }

  async #send(channel: AlertChannel, alert: Alert): Promise<void> {
    try {
      const { url, secret } = await this.#addresses.read(channel.id);
      if (!url) throw new ApiError(409, 'no_address', NO_ADDRESS);
      await sendAlert(channel, { url, secret }, alert);
      this.#problems.delete(channel.id);
    } catch (error) {
      this.#problems.set(channel.id, wordError(error, this.#hub.settings.language));
      throw error;
    } finally {
      this.#hub.events.publish('changed', { topic: 'alerts' });
    }
  }

  #require(id: string): AlertChannel {
    const found = this.#channels.get(id);
    if (found) return found;
    throw new ApiError(404, 'channel_unknown', {
      en: 'No alert channel has this id.',
      zh: '这个提醒渠道已不存在。',
    });
  }

  async #announce(): Promise<void> {
    await this.#hub.store.saved();
    this.#hub.events.publish('changed', { topic: 'alerts' });
  }
}
