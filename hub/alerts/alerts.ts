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

type NewChannel = Address & Pick<AlertChannel, 'service' | 'kinds' | 'afterMs'>;
type DueAlert = { id: string; key: string; since: number; alert: Alert };

/** Tells the person elsewhere when a session has needed them for a while. Each need goes out once. */
export async function openAlerts(hub: Hub, channels: Table<AlertChannel>) {
  /** By channel and session: the start of the last need that was sent. */
  const sent = await hub.store.table('alertsSent', z.number());
  const addresses = new SecretFiles<Address>(hub.home, 'alerts');
  const timers = new Map<string, { since: number; cancel: Cancel }>();
  const problems = new Map<string, string>();
  const { registry } = hub.sessions;
  const unsubscribe = registry.changed.subscribe(({ after }) => follow(after));
  const unsubscribeLeft = registry.left.subscribe((token) => {
    for (const { id } of channels.values()) cancel(`${id} ${token}`);
  });
  for (const session of registry.all()) follow(session);
  hub.onStop(() => {
    unsubscribe();
    unsubscribeLeft();
    for (const key of timers.keys()) cancel(key);
  });

  async function view(channel: AlertChannel) {
    const problemWith = ({ url }: Partial<Address>) =>
      url ? problems.get(channel.id) : NO_ADDRESS[hub.settings.language];
    return { ...channel, problem: await addresses.read(channel.id).then(problemWith, messageOf) };
  }

  async function add({ url, secret, ...choices }: NewChannel): Promise<string> {
    const { host, username, password } = new URL(url);
    if (username || password)
      throw fieldError('url', {
        en: 'must hold no user name or password; give a token as the secret',
        zh: '不能带用户名或密码，请把令牌填作密钥',
      });
    const id = `al_${randomBytes(4).toString('hex')}`;
    await addresses.write(id, { url, secret });
    // Counted only now, since others may have been added meanwhile.
    if (channels.size >= MAX_CHANNELS) {
      await addresses.remove(id);
      throw new ApiError(429, 'too_many_channels', {
        en: `The hub is at its limit of ${MAX_CHANNELS} alert channels.`,
        zh: `提醒渠道已达 ${MAX_CHANNELS} 个的上限。`,
      });
    }
    channels.set(id, { ...choices, id, host, createdAt: hub.clock.now() });
    await announce();
    return id;
  }

  async function remove(id: string): Promise<void> {
    channels.delete(requireChannel(id).id);
    for (const [key] of sent.entries()) if (key.startsWith(id)) sent.delete(key);
    for (const key of timers.keys()) if (key.startsWith(id)) cancel(key);
    problems.delete(id);
    await announce();
    await addresses.remove(id);
  }

  function test(id: string): Promise<void> {
    const text = TRIGGER_WORDS[hub.settings.language].alert.test;
    return send(requireChannel(id), { kind: 'test', title: 'Persistent Chat', text });
  }

  function follow(session: Session): void {
    // The latest, since a channel remembers only up to when it has told.
    const needs = needsOf({ ...session, ...onceResumed(session) }).sort((a, b) => a.since - b.since);
    for (const { id, kinds, createdAt, afterMs } of channels.values()) {
      const key = `${id} ${session.token}`;
      const need = needs.findLast(({ kind }) => kinds.includes(kind === 'request' ? 'question' : kind));
      if (need && timers.get(key)?.since === need.since) continue;
      cancel(key);
      if (needs.length === 0) sent.delete(key);
      if (!need) continue;
      // Times that lie ahead are from before the clock was set back, and neither silence nor delay an alert.
      const now = hub.clock.now();
      const toldUpTo = sent.get(key) ?? createdAt;
      if (toldUpTo > now ? need.since === toldUpTo : need.since <= toldUpTo) continue;
      const delaysMs = [Math.min(need.since - now, 0) + afterMs, ...RETRIES_MS];
      schedule({ id, key, since: need.since, alert: word(session, need) }, delaysMs);
    }
  }

  function cancel(key: string): void {
    timers.get(key)?.cancel();
    timers.delete(key);
  }

  function schedule(due: DueAlert, [delayMs, ...laterMs]: number[]): void {
    if (delayMs === undefined) return;
    const { id, key, since, alert } = due;
    const stillStands = (): boolean => timers.get(key)?.since === since && !!channels.get(id);
    const cancelTimer = hub.clock.after(delayMs, async () => {
      try {
        await send(requireChannel(id), alert);
        if (stillStands()) sent.set(key, since);
      } catch {
        if (stillStands()) schedule(due, laterMs);
      }
    });
    timers.set(key, { since, cancel: cancelTimer });
  }

  /** No token or other secret leaves the machine. */
  function word({ title }: Session, { kind, reason }: Need): Alert {
    const { language } = hub.settings;
    const label = TRIGGER_WORDS[language].alert[kind];
    const safe = (text: string): string =>
      withoutTokens(withoutSecrets(text, [hub.key])).slice(0, TEXT_CHARS);
    return { kind, title: safe(`${label}: ${title}`), text: safe(reason[language] || label) };
  }

  async function send(channel: AlertChannel, alert: Alert): Promise<void> {
    try {
      const { url, secret } = await addresses.read(channel.id);
      if (!url) throw new ApiError(409, 'no_address', NO_ADDRESS);
      await sendAlert(channel, { url, secret }, alert);
      problems.delete(channel.id);
    } catch (error) {
      problems.set(channel.id, wordError(error, hub.settings.language));
      throw error;
    } finally {
      hub.events.publish('changed', { topic: 'alerts' });
    }
  }

  function requireChannel(id: string): AlertChannel {
    const found = channels.get(id);
    if (found) return found;
    throw new ApiError(404, 'channel_unknown', {
      en: 'No alert channel has this id.',
      zh: '这个提醒渠道已不存在。',
    });
  }

  async function announce(): Promise<void> {
    await hub.store.saved();
    hub.events.publish('changed', { topic: 'alerts' });
  }

  return { list: () => Promise.all([...channels.values()].map(view)), add, remove, test };
}
