import { clientById } from '../../clients/clients.ts';
import { isWaitTool } from '../../core/api/agent.ts';
import type { HookEvent } from '../../core/api/hooks.ts';
import type { Answer } from '../../core/api/requests.ts';
import { ApiError, hubStopping } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import {
  type Asked,
  type Decision,
  type Origin,
  type RequestView,
  type StoredRequest,
  storedRequest,
} from '../../core/requests/request.ts';
import { decisionOf, noteSettled, type Settled, settledBy, stateAfter } from '../../core/requests/rules.ts';
import { shownOf, withGivenLabels } from '../../core/requests/show.ts';
import { secretsIn } from '../../core/text/without-secrets.ts';
import { REQUEST_WORDS } from '../../core/wording/requests.ts';
import type { Hub } from '../hub.ts';
import { afterUptime, type Cancel } from '../lib/clock.ts';
import { digestOf } from '../lib/digest.ts';
import { Signal } from '../lib/signal.ts';
import type { Table } from '../store/table.ts';
import { RunTurns } from './run-turns.ts';
import { RunningCalls } from './running-calls.ts';

/** How long askers get to find a hub that has just started. */
const RECONNECT_GRACE_MS = 20_000;
/** For late answers, for askers that come back, and for a Deny that turns out to have come too late. */
const SETTLED_KEPT = 200;
/** How long a client's own prompt may stay hidden: briefly while the person has lately typed there. */
const HIDDEN_MS = { present: 30_000, away: 30 * 60_000 };
const PRESENT_FOR_MS = 5 * 60_000;

export interface Asking extends Origin {
  /** The same whenever this asker comes back, and never used for another request. */
  key: string;
  token: string | null;
  asked: Asked;
  /** The client shows no prompt of its own meanwhile, so the wait is bounded. The request is then only shown. */
  hidesPrompt?: boolean;
  /** To mask, beside the hub's own. */
  secrets?: string[];
}

type Parts = Pick<Hub, 'store' | 'sessions' | 'settings' | 'clock' | 'events' | 'log' | 'env' | 'key'>;

/** The requests of every client and headless run. Only `answer` makes a decision: whatever else happens gives none. */
export class Requests {
  /** A request has been opened, settled or changed, and that is on disk. */
  readonly changed = new Signal<StoredRequest>();
  /** By client: whether a conversation's prompts reach us in a better way, so that its hook steps aside. */
  readonly askedDirectly = new Map<string, (conversationId: string) => Promise<boolean>>();
  readonly runTurns: RunTurns;
  readonly #parts: Parts;
  readonly #rows: Table<StoredRequest>;
  readonly #calls = new RunningCalls();
  /** By request, the askers that wait for it. A new one may arrive before the hub has seen the old one leave. */
  readonly #askers = new Map<string, Set<{ hidesPrompt?: boolean }>>();
  /** Open since before this hub started, so the client may have told of their end when nobody was listening. */
  readonly #inherited: Set<string>;
  readonly #typedAt = new Map<string, number>();
  readonly #stopping = new AbortController();
  #cancelGrace: Cancel | undefined;

  static async open(parts: Parts): Promise<Requests> {
    return new Requests(parts, await parts.store.table('requests', storedRequest));
  }

  private constructor(parts: Parts, rows: Table<StoredRequest>) {
    this.#parts = parts;
    this.#rows = rows;
    this.runTurns = new RunTurns(this, parts.clock);
    const { registry, hooks } = parts.sessions;
    // A restore replaces the sessions, and leaves the requests.
    for (const { id, token } of [...rows.values()]) if (token && !registry.get(token)) rows.delete(id);
    this.#inherited = new Set(this.#open().map(({ id }) => id));
    for (const { token, request } of registry.all()) if (request) this.#markSession(token);
    hooks.applied.subscribe(({ token, event }) => this.#follow(token, event));
    registry.on('request', ({ before, after: { token, dialogueState, offReason } }) => {
      const hasLeft = offReason === 'client-left' && before?.offReason !== offReason;
      if (dialogueState !== 'ENDED' && !hasLeft) return;
      // Not inside the change that is being announced.
      queueMicrotask(() =>
        this.#closeWhere((each) => each.token === token && !(hasLeft && this.#isHeld(each))),
      );
    });
    registry.left.subscribe((token) => {
      this.#typedAt.delete(token);
      for (const row of [...rows.values()]) if (row.token === token) this.#forget(row);
    });
    this.#closeAbandonedSoon();
    // A write that failed may have been the one that closed a request.
    parts.store.rolledBack.subscribe(() => this.#closeAbandonedSoon());
  }

  /** The open ones, oldest first. */
  list(): RequestView[] {
    return this.#open().map(({ id, token, createdAt, client, workspace, subagent, shown }) => ({
      ...{ id, token, createdAt, client, workspace, subagent },
      clientLabel: clientById(client).label,
      ...shown,
    }));
  }

  /**
   * Opens a request, or finds it again, and waits for the person. Gives nothing once there is no more to wait for.
   * Abort when the client has settled it, or has gone. Throws when the hub stops, which leaves it open.
   */
  async ask(asking: Asking, signal: AbortSignal): Promise<Decision | undefined> {
    const { store, settings, env, key } = this.#parts;
    if (this.#stopping.signal.aborted) throw hubStopping();
    const shown = shownOf(asking.asked, [key, ...secretsIn(env), ...(asking.secrets ?? [])]);
    // With the input in it, so that an answer can never land on anything but what was shown.
    const id = `rq_${digestOf([asking.client, asking.token, asking.key, asking.asked]).slice(0, 10)}`;
    if ((this.#rows.get(id)?.state ?? 'gone') === 'gone') this.#add(id, asking, shown);
    // An answer counts once it is on disk, so one that is only in memory is waited for like any other.
    await this.#hold(id, asking, signal, store.saved());
    const decision = this.#rows.get(id)?.decision;
    await store.saved();
    if (decision?.decision === 'deny')
      return { ...decision, text: decision.text ?? REQUEST_WORDS[settings.language].noReason };
    return decision && withGivenLabels(decision, shown, asking.asked);
  }

  /** The person's answer. Resolves once it is on disk. */
  async answer(answer: Answer): Promise<void> {
    const request = this.#rows.get(answer.id);
    if (!request) {
      throw new ApiError(404, 'request_unknown', {
        en: 'No request has this id. "pchat requests" lists the open ones.',
        zh: '没有这个请求。“pchat requests”会列出待处理的请求。',
      });
    }
    const decision = decisionOf(request, answer);
    this.#settle(request, stateAfter(decision), decision);
    await this.#parts.store.saved();
  }

  /** The open requests stay, and their askers go on to the next hub. */
  stop(): void {
    this.#cancelGrace?.();
    this.#stopping.abort();
  }

  #open(): StoredRequest[] {
    return [...this.#rows.values()].filter(({ state }) => state === 'open');
  }

  #isHeld({ id }: StoredRequest): boolean {
    return this.#askers.has(id);
  }

  #add(id: string, asking: Asking, shown: StoredRequest['shown']): void {
    const { token, client, conversationId, workspace, subagent, inBackground, tellsLate, call } = asking;
    if (this.#open().length >= LIMITS.openRequests) {
      throw new ApiError(429, 'too_many_requests', {
        en: `The hub is at its limit of ${LIMITS.openRequests} open requests.`,
        zh: `待处理的请求已达 ${LIMITS.openRequests} 个的上限。`,
      });
    }
    const callDigest = call && RunningCalls.digestOf(conversationId, call);
    const toolUseId = asking.toolUseId ?? (callDigest && this.#calls.take(callDigest));
    const origin = {
      client,
      conversationId,
      workspace,
      subagent,
      inBackground,
      tellsLate,
      toolUseId,
      callDigest,
    };
    this.#rows.delete(id);
    this.#put({ ...origin, id, token, createdAt: this.#parts.clock.now(), state: 'open', shown });
  }

  /** Until the request takes no answer any more. */
  async #hold(id: string, asking: Asking, signal: AbortSignal, saved: Promise<void>): Promise<void> {
    const { clock } = this.#parts;
    const waiting = (): StoredRequest | undefined => {
      const row = this.#rows.get(id);
      return row?.state === 'open' && row.shown.canAnswer ? row : undefined;
    };
    const asker = { hidesPrompt: asking.hidesPrompt };
    const askers = this.#askers.get(id) ?? new Set();
    this.#askers.set(id, askers.add(asker));
    const over = AbortSignal.any([signal, this.#stopping.signal]);
    const woken = new Signal();
    const wake = (): void => woken.emit();
    over.addEventListener('abort', wake);
    const undos = [this.changed.subscribe((row) => row.id === id && wake())];
    if (asking.hidesPrompt) {
      const typedAt = this.#typedAt.get(asking.token ?? '') ?? 0;
      const holdMs = clock.now() - typedAt < PRESENT_FOR_MS ? HIDDEN_MS.present : HIDDEN_MS.away;
      const letGo = (): void => {
        this.#guarded(() => this.#leaveToClient(waiting()));
        // At once, so that the prompt shows even when nothing can be saved.
        wake();
      };
      undos.push(clock.after(holdMs, letGo));
    }
    try {
      await saved;
      while (waiting() && !over.aborted) await new Promise<void>((resolve) => woken.once(resolve));
    } finally {
      over.removeEventListener('abort', wake);
      for (const undo of undos) undo();
      askers.delete(asker);
      if (askers.size === 0) this.#askers.delete(id);
    }
    const left = waiting();
    if (left && this.#stopping.signal.aborted) throw hubStopping();
    if (left && askers.size === 0) this.#settle(left, 'gone');
  }

  /** Its asker is let go, so the client shows its own prompt. The person is still told of it. */
  #leaveToClient(request: StoredRequest | undefined): void {
    if (request) this.#put({ ...request, shown: { ...request.shown, canAnswer: false, always: undefined } });
  }

  #follow(token: string, event: HookEvent): void {
    if (event.kind === 'prompt') this.#typedAt.set(token, this.#parts.clock.now());
    const rows = [...this.#rows.values()].filter((row) => row.conversationId === event.conversationId);
    const ran = this.#calls.follow(event, rows);
    if (ran?.state === 'open' || (ran?.state === 'denied' && ran.tellsLate)) this.#settle(ran, 'elsewhere');
    const isWaiting = event.kind === 'before-tool' && !event.subagent && isWaitTool(event.chatTool?.name);
    for (const request of rows.filter((row) => row.state === 'open' && row !== ran)) {
      const wasMissed =
        isWaiting && this.#inherited.has(request.id) && !request.subagent && !request.inBackground;
      const state = wasMissed ? 'elsewhere' : settledBy(event, request, this.#isHeld(request));
      const isHidden = [...(this.#askers.get(request.id) ?? [])].some(({ hidesPrompt }) => hidesPrompt);
      if (state) this.#settle(request, state);
      else if (event.kind === 'prompt' && isHidden) this.#leaveToClient(request);
    }
  }

  #closeAbandonedSoon(): void {
    this.#cancelGrace?.();
    this.#cancelGrace = afterUptime(this.#parts.clock, RECONNECT_GRACE_MS, () =>
      this.#closeWhere((each) => each.shown.canAnswer && !this.#isHeld(each)),
    );
  }

  #closeWhere(isGone: (request: StoredRequest) => boolean): void {
    this.#guarded(() => {
      for (const request of this.#open().filter(isGone)) this.#settle(request, 'gone');
    });
  }

  #guarded(change: () => void): void {
    try {
      change();
    } catch (error) {
      this.#parts.log.error('request not saved', error);
    }
  }

  #settle(before: StoredRequest, state: Settled, decision?: Decision): void {
    const shown = { ...before.shown, detail: '', questions: undefined };
    const after = { ...before, state, decision, shown };
    this.#inherited.delete(before.id);
    // Moved to the end, so that the longest settled is the first to go.
    this.#rows.delete(before.id);
    if (before.token)
      this.#parts.sessions.registry.change(before.token, (tx) => noteSettled(tx, before, after));
    this.#put(after);
    const settled = [...this.#rows.values()].filter((row) => row.state !== 'open');
    for (const { id } of settled.slice(0, -SETTLED_KEPT)) this.#rows.delete(id);
  }

  #forget(request: StoredRequest): void {
    this.#rows.delete(request.id);
    if (request.state === 'open') this.#announce({ ...request, state: 'gone' });
  }

  #put(request: StoredRequest): void {
    this.#rows.set(request.id, request);
    if (request.token) this.#markSession(request.token);
    this.#announce(request);
  }

  #announce(request: StoredRequest): void {
    const { store, events } = this.#parts;
    store.saved().then(
      () => {
        this.changed.emit(request);
        events.publish('changed', { topic: 'requests' });
      },
      () => {}, // The store has gone back to how things were, and whoever made the change is told.
    );
  }

  /** A session carries its oldest open request, so that its need follows from the session alone. */
  #markSession(token: string): void {
    const { registry } = this.#parts.sessions;
    const oldest = this.#open().find((each) => each.token === token);
    if (registry.require(token).request?.id === oldest?.id) return;
    registry.change(token, ({ session, now }) => {
      session.request = oldest && { id: oldest.id, kind: oldest.shown.kind, since: oldest.createdAt };
      // The agent could not speak while it waited, so its silence counts from here.
      session.lastContactAt = now;
      // An answer that goes as a message is not overtaken by an automatic one.
      session.idleSince &&= now;
    });
  }
}
