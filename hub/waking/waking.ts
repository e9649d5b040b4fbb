import { trustedConversation } from '../../core/session/binding.ts';
import type { Session } from '../../core/session/session.ts';
import { goOff } from '../../core/session/state.ts';
import { carryOver, setWakeable, wake, wakeDueAt } from '../../core/session/waking.ts';
import type { Hub } from '../hub.ts';
import type { Cancel } from '../lib/clock.ts';

/** How long an OFF chat counts as wakeable while its waker is on its way: from a stop, or to a hub that has restarted. */
const WAKER_GRACE_MS = 60_000;

/** Something that can start a turn in one conversation. */
export interface Waker {
  /** Rejects if the turn could not be started. */
  wake(text: string): unknown;
  /** It is not needed any more. */
  release?(): void;
  /** It wakes only once, as a hook does. The next hook brings another. */
  once?: boolean;
  /** The client waits for it, so it is good only until the chat goes on. */
  isStopHook?: boolean;
}

type WakingParts = Pick<Hub, 'clock' | 'store' | 'settings' | 'sessions' | 'log'>;

/** Keeps each conversation's one waker, and uses it when the rules say so. */
export class Waking {
  readonly #parts: WakingParts;
  /** By the token of the plan that the conversation is on. */
  readonly #wakers = new Map<string, Waker>();
  readonly #timers = new Map<string, Cancel>();
  #stopped = false;

  constructor(parts: WakingParts) {
    this.#parts = parts;
    const { registry, waits } = parts.sessions;
    registry.on('waking', ({ after }) => this.#follow(after));
    waits.letThrough.subscribe((token) => this.#wakers.has(token) && this.#follow(registry.require(token)));
    registry.left.subscribe((token) => this.#release(token));
    const followAll = (): void => {
      for (const session of registry.all()) if (session.wakeable) this.#follow(session);
    };
    parts.settings.changed.subscribe(followAll);
    parts.store.rolledBack.subscribe(followAll);
    followAll();
  }

  /** Makes it the conversation's waker, and gives the way to say that it has gone. One with no session is released. */
  attach(conversationId: string, waker: Waker): Cancel {
    const { registry, hooks } = this.#parts.sessions;
    const id = trustedConversation(conversationId)?.id;
    const session = id === undefined ? undefined : hooks.sessionOf(id);
    if (!session || session.offReason === 'cleared' || !isWanted(session, waker)) {
      waker.release?.();
      return () => {};
    }
    const { token } = session;
    for (const other of this.#sharingChat(session)) this.#forget(other.token);
    this.#release(token);
    this.#wakers.set(token, waker);
    if (session.wakeable) this.#follow(session);
    else registry.change(token, (tx) => setWakeable(tx, true));
    return () => this.#wakers.get(token) === waker && !this.#stopped && this.#forget(token);
  }

  /** A waker that is a held call. It gives what to wake the chat with, or nothing once it is released. */
  hold(conversationId: string, signal: AbortSignal, isStopHook?: boolean): Promise<string | undefined> {
    return new Promise((resolve) => {
      if (signal.aborted) return resolve(undefined);
      const waker = { wake: resolve, release: () => resolve(undefined), once: true, isStopHook };
      signal.addEventListener('abort', this.attach(conversationId, waker));
    });
  }

  /** The waker from before `/clear` starts a turn in the chat that came after. */
  async carryOver(token: string): Promise<void> {
    const { registry } = this.#parts.sessions;
    const waker = this.#wakers.get(token);
    if (!waker && registry.require(token).offReason === 'cleared') this.#forget(token);
    const text = registry.change(token, carryOver);
    if (waker) await this.#use(token, waker, text);
  }

  /** Held wakers are left to find the next hub. */
  stop(): void {
    this.#stopped = true;
    for (const cancel of this.#timers.values()) cancel();
  }

  /** The conversation's other plans, and what this tab held before it was cleared. */
  #sharingChat({ token, conversation, serverId }: Session): Session[] {
    const { registry } = this.#parts.sessions;
    const plans = conversation ? registry.findBy('conversation', conversation.id) : [];
    const earlier = serverId ? registry.findBy('server', serverId) : [];
    return [...plans, ...earlier.filter(({ offReason }) => offReason === 'cleared')].filter(
      (other) => other.wakeable && other.token !== token,
    );
  }

  /** Acts by timer, so that a change never starts another. */
  #follow(session: Session): void {
    const { clock, sessions } = this.#parts;
    const { token } = session;
    const waker = this.#wakers.get(token);
    this.#timers.get(token)?.();
    this.#timers.delete(token);
    const after = (delayMs: number, run: () => void): void => {
      if (!this.#stopped) this.#timers.set(token, clock.after(delayMs, run));
    };

    if (!waker) {
      if (session.wakeable && session.offReason) after(WAKER_GRACE_MS, () => this.#forget(token));
    } else if (!session.wakeable || !isWanted(session, waker)) {
      after(0, () => this.#forget(token));
    } else if (session.offReason) {
      const dueAt = wakeDueAt(session, sessions.registry.contextOf(token));
      // In steps, since a timer does not count the time that the machine sleeps.
      if (dueAt !== undefined) after(Math.min(dueAt - clock.now(), 60_000), () => this.#wake(token, waker));
    }
  }

  #wake(token: string, waker: Waker): void {
    const { registry, waits } = this.#parts.sessions;
    // Its files are being restored.
    if (waits.isHeldBack(token)) return;
    const text = registry.change(token, wake);
    if (text) void this.#use(token, waker, text);
  }

  async #use(token: string, waker: Waker, text: string): Promise<void> {
    const { store, sessions, log } = this.#parts;
    if (waker.once) this.#wakers.delete(token);
    try {
      // A full disk must not keep the waker: the wait that follows is where it is refused.
      await store.saved().catch(() => {});
      await waker.wake(text);
    } catch (error) {
      log.error('chat not woken', error);
      if (this.#stopped || !sessions.registry.get(token)) return;
      sessions.registry.change(token, (tx) => goOff(tx, 'turn-ended'));
      if (this.#wakers.get(token) === waker) this.#forget(token);
    }
  }

  #release(token: string): void {
    const waker = this.#wakers.get(token);
    this.#wakers.delete(token);
    this.#timers.get(token)?.();
    this.#timers.delete(token);
    waker?.release?.();
  }

  #forget(token: string): void {
    const { registry } = this.#parts.sessions;
    this.#release(token);
    if (registry.get(token)?.wakeable) registry.change(token, (tx) => setWakeable(tx, false));
  }
}

function isWanted({ dialogueState, offReason, archived, hooks }: Session, { isStopHook }: Waker): boolean {
  if (dialogueState === 'ENDED' || offReason === 'client-left' || archived) return false;
  // Whoever releases an agent wants the chat back.
  return (
    !isStopHook ||
    (!!offReason && ['resting', 'turn-ended', 'failed'].includes(offReason) && !hooks?.released)
  );
}
