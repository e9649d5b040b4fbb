import * as z from 'zod';
import type { Channel } from '../../core/api/channels.ts';
import type { Post } from '../../core/channels/post.ts';
import {
  type OpenNeed,
  presentAlert,
  presentNeed,
  presentTogether,
  requestNeed,
  sessionNeeds,
} from '../../core/channels/present.ts';
import { includesKind } from '../../core/channels/quiet-hours.ts';
import { schedule } from '../../core/channels/schedule.ts';
import { CHANNEL_WORDS } from '../../core/channels/words.ts';
import { cardOf } from '../../core/goals/card.ts';
import type { Session } from '../../core/session/session.ts';
import type { Cancel } from '../lib/clock.ts';
import type { Outbox } from './outbox.ts';
import type { Parts } from './parts.ts';

/** Timers stand still while the machine sleeps. */
const LONGEST_WAIT_MS = 60_000;
const AFTER_FAILED_WRITE_MS = 5000;

export type Notifier = Awaited<ReturnType<typeof openNotifier>>;

/** The one path from needs to every channel. Each need goes out once, and its message follows it to its end. */
export async function openNotifier({ hub, table, presence, requests, goals }: Parts, outbox: Outbox) {
  const { clock, settings, store } = hub;
  const { registry } = hub.sessions;
  /** By channel and need. A row by channel and token alone stands for all that session's needs up to its time. */
  const told = await store.table('alertsSent', z.number());
  /** By channel and token, what to say of a need that ends while the person acts on that chat from there. */
  const outcomes = new Map<string, string>();
  let cancel: Cancel = () => {};
  let isSoon = false;

  function openNeeds(token?: string): OpenNeed[] {
    const sessions = token ? [registry.get(token) ?? []].flat() : registry.all();
    const asked = requests.list().filter((request) => !token || request.token === token);
    return [
      ...asked.map((request) =>
        requestNeed(request, request.token ? registry.get(request.token) : undefined),
      ),
      ...sessions.flatMap(sessionNeeds),
    ];
  }

  function review(): void {
    isSoon = false;
    const needs = openNeeds();
    closeSettled(needs);
    const now = clock.now();
    let nextAt = Number.POSITIVE_INFINITY;
    for (const channel of table.values()) {
      if (channel.twoWay && !channel.person) continue;
      const untold = needs.filter((need) => isNews(channel, need, now));
      const planned = schedule(untold, channel, { now, presentAt: presence.at });
      for (const message of planned.messages) tell(channel, message);
      nextAt = Math.min(nextAt, planned.nextAt);
    }
    if (Number.isFinite(nextAt)) reviewIn(Math.min(nextAt - now, LONGEST_WAIT_MS));
  }

  function reviewIn(delayMs: number): void {
    if (isSoon) return;
    isSoon = delayMs === 0;
    cancel();
    cancel = clock.after(delayMs, review);
  }

  function isNews({ id, kinds, createdAt, twoWay }: Channel, need: OpenNeed, now: number): boolean {
    if (!includesKind(kinds, need.kind) || told.has(`${id} ${need.id}`)) return false;
    // An agent that waits for an answer is worth telling of, however long it has.
    if (twoWay && (need.kind === 'question' || need.kind === 'request')) return true;
    // A time that lies ahead is from before the clock was set back, and silences nothing.
    const toldUpTo = told.get(`${id} ${need.session?.token}`) ?? createdAt;
    return toldUpTo > now ? need.since !== toldUpTo : need.since > toldUpTo;
  }

  function closeSettled(needs: OpenNeed[]): void {
    const open = new Map(needs.map((need) => [need.id, need]));
    const tokens = new Set(needs.map(({ session }) => session?.token));
    const { elsewhere } = CHANNEL_WORDS[settings.language];
    for (const [key] of [...told.entries()]) {
      const about = key.slice(key.indexOf(' ') + 1);
      if (!open.has(about) && !tokens.has(about)) told.delete(key);
    }
    for (const post of outbox.all()) {
      const need = post.needs?.map((id) => open.get(id)).find(Boolean);
      if (post.needs && !need)
        outbox.settle(post.id, outcomes.get(`${post.channel} ${post.token}`) ?? elsewhere);
      else if (need?.request?.canAnswer === false && post.content?.buttons) showAgain(post, need);
    }
  }

  /** What `act` settles in that chat was settled on this channel, and its messages there get `outcome`. */
  async function settleHere<Result>(
    channel: string,
    token: string,
    outcome: string,
    act: () => Promise<Result>,
  ) {
    const key = `${channel} ${token}`;
    outcomes.set(key, outcome);
    try {
      const result = await act();
      closeSettled(openNeeds());
      return result;
    } finally {
      outcomes.delete(key);
    }
  }

  function tell(channel: Channel, needs: OpenNeed[]): void {
    const [need, second] = needs;
    if (!need) return;
    for (const { id, since } of needs) told.set(`${channel.id} ${id}`, since);
    const { language } = settings;
    const about = { kind: need.kind, needs: needs.map(({ id }) => id) };
    if (second) {
      outbox.add(channel.id, presentTogether(needs, language), about);
      return;
    }
    const { session } = need;
    const content = channel.twoWay
      ? presentNeed(need, language, { card: session && cardFor(session) })
      : presentAlert(need, language);
    const question = need.kind === 'question' ? need.id : undefined;
    outbox.add(channel.id, content, { ...about, token: session?.token, question });
  }

  /** A goal that was completed earlier has a card too, which says nothing of a later `done`. */
  function cardFor(session: Session) {
    const card = cardOf(
      session,
      goals.get(session.token),
      goals.checklists.get(session.token),
      settings.language,
    );
    return card && card.at >= (session.attention?.since ?? 0) - 1000 ? card : null;
  }

  function showAgain(post: Post, need: OpenNeed): void {
    outbox.put(post, presentNeed(need, settings.language, { progress: post.progress }));
  }

  /** For a person who is at the channel, and so need not be spared. */
  function tellNow(id: string, needs: OpenNeed[], { again }: { again: boolean }): void {
    const channel = table.get(id);
    for (const need of needs) if (channel && (again || !told.has(`${id} ${need.id}`))) tell(channel, [need]);
  }

  const idsOf = (session: Session | undefined): string =>
    session ? `${sessionNeeds(session).map(({ id }) => id)}` : '';
  const undos = [
    registry.changed.subscribe(({ before, after }) => idsOf(before) !== idsOf(after) && reviewIn(0)),
    requests.changed.subscribe(() => reviewIn(0)),
    store.rolledBack.subscribe(() => reviewIn(AFTER_FAILED_WRITE_MS)),
    () => cancel(),
  ];
  hub.onStop(() => {
    for (const undo of undos) undo();
    isSoon = true;
  });

  function clear(channel: string): void {
    for (const [key] of [...told.entries()]) if (key.startsWith(channel)) told.delete(key);
  }

  return { openNeeds, settleHere, showAgain, tellNow, clear, review: () => reviewIn(0) };
}
