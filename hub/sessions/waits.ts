import { ApiError } from '../../core/errors.ts';
import type { Language } from '../../core/language.ts';
import { judgeProgress } from '../../core/session/breakers.ts';
import type { Ending, LastCall } from '../../core/session/holds.ts';
import type { Report } from '../../core/session/report.ts';
import type { Rule } from '../../core/session/transaction.ts';
import {
  type Answer,
  abandonWait,
  advanceWait,
  type Call,
  letGo,
  openWait,
  renewWait,
  restOrRenew,
  type WaitState,
} from '../../core/session/wait.ts';
import type { Cancel, Clock } from '../lib/clock.ts';
import { Signal } from '../lib/signal.ts';
import type { Store } from '../store/store.ts';
import type { LoopHooks } from './loop-hooks.ts';
import type { Registry } from './registry.ts';

const REPLACED: Answer = { kind: 'released', reason: 'replaced' };

/** A call's place among those of its MCP server. */
interface Origin {
  serverId: string;
  sequence: number;
}

export interface WaitRequest {
  token: string;
  call: Call;
  origin?: Origin;
  /** Absent in a renewal. */
  report?: Report;
  holdMs: number;
  language?: Language;
  /** Aborts when the caller goes away. */
  signal: AbortSignal;
}

interface OpenWait extends Omit<WaitRequest, 'report'> {
  resolve(answer: Answer | Promise<Answer>): void;
  cancelHold: Cancel;
  cancelWake?: Cancel;
  inspecting?: boolean;
  /** Its own rule is running, and a listener's change must not answer it a second time. */
  deciding?: boolean;
}

export interface WaitsParts {
  store: Store;
  clock: Clock;
  loopHooks: Required<LoopHooks>;
  /** Changes whenever the commit or a file does. Null when the folder cannot be read. */
  fingerprintOf(workspace: string): Promise<string | null>;
}

/** The open waits, at most one for each session, and their timers. An answer leaves only once it is on disk. */
export class Waits {
  readonly opened = new Signal<string>();
  readonly closed = new Signal<string>();
  /** Nothing holds the session back any longer. */
  readonly letThrough = new Signal<string>();
  readonly #registry: Registry;
  readonly #parts: WaitsParts;
  readonly #open = new Map<string, OpenWait>();
  readonly #newest = new Map<string, Origin>();
  readonly #lastCalls = new Map<string, LastCall>();
  readonly #holders = new Map<string, Set<unknown>>();
  #stopped = false;

  constructor(registry: Registry, parts: WaitsParts) {
    this.#registry = registry;
    this.#parts = parts;
    registry.left.subscribe((token) => {
      this.#newest.delete(token);
      this.#lastCalls.delete(token);
    });
    // Any wait's report may be among what was undone, so each caller must bring its own again.
    parts.store.rolledBack.subscribe((error) => {
      for (const wait of [...this.#open.values()]) this.#close(wait, Promise.reject(error));
    });
  }

  /** Lets the session's open wait, if it has one, act on the session as it is now. */
  advance(token: string): void {
    const wait = this.#open.get(token);
    if (wait && !wait.deciding) this.#decide(wait, (tx) => advanceWait(tx, wait.call));
  }

  advanceAll(): void {
    for (const token of [...this.#open.keys()]) this.advance(token);
  }

  /** Nothing is delivered to the session until what this gives has been called. */
  holdBack(token: string): Cancel {
    const holders = this.#holders.get(token) ?? new Set();
    const release = (): void => {
      if (!holders.delete(release) || holders.size > 0) return;
      this.#holders.delete(token);
      this.advance(token);
      this.letThrough.emit(token);
    };
    this.#holders.set(token, holders.add(release));
    return release;
  }

  isHeldBack(token: string): boolean {
    return this.#holders.has(token);
  }

  /** Gives, and forgets, the session's last call if its hold expired or it died. */
  takeLastCall(token: string): LastCall | undefined {
    const last = this.#lastCalls.get(token);
    this.#lastCalls.delete(token);
    return last;
  }

  callOf(token: string): Call | undefined {
    return this.#open.get(token)?.call;
  }

  /** Rejects when the caller should try again: the disk failed, the hub is stopping, or the wait was dropped. */
  open({ report, ...request }: WaitRequest): Promise<Answer> {
    const { token, call, holdMs, signal } = request;
    if (this.#stopped || signal.aborted) return Promise.reject(interrupted());
    if (!this.makeWayFor(token, call, request.origin)) return Promise.resolve(REPLACED);

    return new Promise((resolve) => {
      const { clock } = this.#parts;
      const cancelHold = clock.after(call.openedAt + holdMs - clock.now(), () =>
        this.#renew(wait, 'expired'),
      );
      const wait: OpenWait = { ...request, resolve, cancelHold };
      this.#open.set(token, wait);
      signal.addEventListener('abort', () => this.#drop(wait, 'died'), { once: true });
      // Whoever hears of the report may need the workspace to stay as it is for a moment.
      const release = report && this.#registry.get(token)?.workspace ? this.holdBack(token) : undefined;
      try {
        this.#decide(wait, (tx) => openWait(tx, call, report));
      } finally {
        release?.();
      }
      if (this.#open.get(token) === wait) this.opened.emit(token);
    });
  }

  /**
   * The newest call wins, because clients give up on a call in silence. False when this is not the newest:
   * a server's calls can arrive in any order when they all retry after a restart.
   */
  makeWayFor(token: string, call: Call, origin?: Origin): boolean {
    const newest = this.#newest.get(token);
    if (origin && newest?.serverId === origin.serverId && newest.sequence > origin.sequence) return false;
    if (origin) this.#newest.set(token, origin);
    const earlier = this.#open.get(token);
    if (earlier) this.#close(earlier, REPLACED, earlier.call.id === call.id ? undefined : 'died');
    return true;
  }

  /** Ends the hold before its time. */
  renewEarly(token: string, ending?: Ending): void {
    const wait = this.#open.get(token);
    if (wait) this.#renew(wait, ending);
  }

  /** Forgets the wait, as its caller is gone. Should the caller be there after all, it will try again. */
  drop(token: string): void {
    const wait = this.#open.get(token);
    if (wait) this.#drop(wait);
  }

  /** Tells the waiting agent to end its turn. False when none is waiting. */
  release(token: string, reason: 'person' | 'quit'): boolean {
    const wait = this.#open.get(token);
    if (!wait) return false;
    this.#decide(wait, (tx) => {
      letGo(tx, 'released');
      return { answer: { kind: 'released', reason } };
    });
    return true;
  }

  /** Unless the person has quit, the sessions stay as they are: their servers will retry on the next hub. */
  stop({ release }: { release: boolean }): void {
    this.#stopped = true;
    for (const wait of [...this.#open.values()]) {
      if (release) this.release(wait.token, 'quit');
      else this.#close(wait, Promise.reject(interrupted()));
    }
  }

  #renew(wait: OpenWait, ending?: Ending): void {
    // A hold that ends just as a message falls due gives the message.
    if (ending === 'expired') this.advance(wait.token);
    if (this.#open.get(wait.token) !== wait) return;
    const renew = ending === 'expired' ? restOrRenew : renewWait;
    this.#decide(wait, (tx) => ({ answer: renew(tx, wait.holdMs) }), ending);
  }

  #decide(wait: OpenWait, rule: Rule<WaitState>, ending?: Ending): void {
    const { store, clock } = this.#parts;
    wait.cancelWake?.();
    wait.deciding = true;
    const state = this.#registry.apply(wait.token, rule, wait.language);
    wait.deciding = false;
    if (this.#open.get(wait.token) !== wait) return; // A listener has closed it meanwhile.
    if ('answer' in state) {
      const answer = store.saved().then(() => state.answer);
      this.#close(wait, answer, ending);
    } else if ('inspect' in state) {
      void this.#inspect(wait, state.inspect);
    } else if (state.wakeAt !== undefined) {
      wait.cancelWake = clock.after(state.wakeAt - clock.now(), () => this.advance(wait.token));
    }
  }

  async #inspect(wait: OpenWait, workspace: string): Promise<void> {
    if (wait.inspecting) return;
    wait.inspecting = true;
    const read = this.#parts.loopHooks.beforeRound(wait.token);
    const [fingerprint] = await Promise.all([this.#parts.fingerprintOf(workspace), read]);
    wait.inspecting = false;
    // A slow look still counts after a renewal, but not once the agent has gone back to work.
    if (this.#stopped || this.#registry.get(wait.token)?.dialogueState !== 'WAITING') return;
    this.#registry.change(wait.token, (tx) => judgeProgress(tx, fingerprint));
  }

  #drop(wait: OpenWait, ending?: Ending): void {
    if (this.#open.get(wait.token) !== wait) return;
    this.#close(wait, Promise.reject(interrupted()), ending);
    this.#registry.change(wait.token, abandonWait);
  }

  #close(wait: OpenWait, answer: Answer | Promise<Answer>, ending?: Ending): void {
    const { token, call, holdMs } = wait;
    this.#open.delete(token);
    wait.cancelHold();
    wait.cancelWake?.();
    wait.resolve(answer);
    if (ending) this.#lastCalls.set(token, { ...call, ending, holdMs, endedAt: this.#parts.clock.now() });
    else this.#lastCalls.delete(token);
    this.closed.emit(token);
  }
}

function interrupted(): ApiError {
  return new ApiError(503, 'interrupted', {
    en: 'The wait was interrupted. Call again.',
    zh: '等待被中断，请再次调用。',
  });
}
