import { release } from 'node:os';
import { cursor } from '../../clients/cursor/client.ts';
import { CHECK_STEPS, type CheckStep, type CursorCheck } from '../../core/api/cursor-check.ts';
import type { HookAnswer, HookEvent } from '../../core/api/hooks.ts';
import { isFromPerson } from '../../core/session/message.ts';
import { VERSION } from '../../core/version.ts';
import { HOOK_MARKER } from '../../core/wording/to-agent.ts';
import type { Hub } from '../hub.ts';
import type { Cancel } from '../lib/clock.ts';
import type { SessionChange } from '../sessions/registry.ts';

/** Well past the minute that Cursor gives a hook by default, and a little under the five that the step asks for. */
const LONG_REST_MS = 4 * 60_000;

const IN_REPORT: Record<CheckStep, string> = {
  waits: 'A chat waits',
  hooks: 'Hooks fire',
  twoChats: 'Two chats answer a reply',
  callBack: 'A chat that ends its turn comes back',
  wakes: 'A resting chat is woken',
  stop: 'Stop pauses the chat',
};

/** How far one chat has come in the steps that take more than one event. */
interface Progress {
  repliedAt?: number;
  answerMs?: number;
  isCalledBack?: boolean;
  turnEndedAt?: number;
}

type Parts = Pick<Hub, 'clock' | 'host' | 'sessions'>;

/** Ticks the steps of the check from what Cursor's chats do. */
export class CheckWatcher {
  readonly #hub: Parts;
  readonly #announce: () => void;
  readonly #seen: CursorCheck['seen'] = {};
  readonly #chats = new Map<string, Progress>();
  readonly #hookCounts = new Map<string, number>();
  readonly #subscriptions: Cancel[];

  constructor(hub: Parts, announce: () => void) {
    this.#hub = hub;
    this.#announce = announce;
    const { registry, hooks } = hub.sessions;
    this.#subscriptions = [
      registry.changed.subscribe((change) => this.#onChange(change)),
      hooks.applied.subscribe(({ token, event, answer }) => this.#onHook(token, event, answer)),
    ];
    for (const after of registry.all()) this.#onChange({ after, added: [] });
  }

  view(): CursorCheck {
    const steps = CHECK_STEPS.map((step) => {
      const { longestMs } = this.#seen[step] ?? {};
      const time = longestMs === undefined ? '' : ` (longest: ${Math.round(longestMs / 1000)} s)`;
      return `- [${this.#seen[step] ? 'x' : ' '}] ${IN_REPORT[step]}${time}`;
    });
    const counts = [...this.#hookCounts].map(([name, count]) => `${name} ${count}`).join(', ');
    const system = `${process.platform} ${release()} ${process.arch}`;
    const heading = `Cursor check: Persistent Chat ${VERSION} (${this.#hub.host}), ${system}`;
    return { seen: this.#seen, report: [heading, ...steps, `Hook events: ${counts || 'none'}`].join('\n') };
  }

  stop(): void {
    for (const cancel of this.#subscriptions) cancel();
  }

  #onChange({ after, added }: Omit<SessionChange, 'before'>): void {
    if (after.client !== cursor.id) return;
    const chat = this.#progressOf(after.token);
    if (after.dialogueState === 'WAITING') {
      this.#tick('waits');
      if (chat.isCalledBack) this.#tick('callBack');
    }
    for (const message of added) {
      if (isFromPerson(message)) chat.repliedAt = message.typedInClient ? undefined : message.at;
      else if (message.source === 'agent' && chat.repliedAt !== undefined)
        this.#onAnswer(chat, chat.repliedAt, message.at);
    }
  }

  #onAnswer(chat: Progress, repliedAt: number, at: number): void {
    const restMs = repliedAt - (chat.turnEndedAt ?? repliedAt);
    if (restMs >= LONG_REST_MS) this.#tick('wakes', restMs);
    Object.assign(chat, { answerMs: at - repliedAt, repliedAt: undefined, turnEndedAt: undefined });
    const times = [...this.#chats.values()].flatMap(({ answerMs }) => answerMs ?? []);
    if (times.length > 1) this.#tick('twoChats', Math.max(...times));
  }

  #onHook(token: string, event: HookEvent, { continueWith }: HookAnswer): void {
    if (event.client !== cursor.id || event.subagent) return;
    const chat = this.#progressOf(token);
    const detail = event.kind === 'stop' ? event.outcome : event.kind === 'after-tool' && event.failure;
    const name = detail ? `${event.kind}/${detail}` : event.kind;
    this.#hookCounts.set(name, (this.#hookCounts.get(name) ?? 0) + 1);
    this.#tick('hooks');
    const { paused, offReason } = this.#hub.sessions.registry.require(token);
    if (paused && offReason === 'stopped') this.#tick('stop');
    // What follows a prompt typed in Cursor is the person's doing, and proves neither a call-back nor a wake.
    if (event.kind === 'prompt' && !event.text.includes(HOOK_MARKER))
      Object.assign(chat, { isCalledBack: false, turnEndedAt: undefined });
    if (event.kind === 'stop' && event.outcome === 'completed') {
      chat.isCalledBack = !!continueWith;
      chat.turnEndedAt = continueWith ? undefined : this.#hub.clock.now();
    }
    this.#announce();
  }

  #progressOf(token: string): Progress {
    const chat = this.#chats.get(token) ?? {};
    this.#chats.set(token, chat);
    return chat;
  }

  #tick(step: CheckStep, tookMs?: number): void {
    const earlier = this.#seen[step];
    if (earlier && (tookMs ?? 0) <= (earlier.longestMs ?? 0)) return;
    this.#seen[step] = { longestMs: tookMs };
    this.#announce();
  }
}
