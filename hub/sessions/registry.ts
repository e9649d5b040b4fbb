import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import { ApiError, unknownToken } from '../../core/errors.ts';
import type { Language } from '../../core/language.ts';
import { LIMITS } from '../../core/limits.ts';
import { addTime } from '../../core/session/breakers.ts';
import { type NewSession, placeholderSession, startSession } from '../../core/session/create.ts';
import { changedPending, hasFiles, type ListedMessage } from '../../core/session/message.ts';
import { markPause } from '../../core/session/person.ts';
import { type Session, session } from '../../core/session/session.ts';
import { isLive, momentAfter, TIMELINE_LOG } from '../../core/session/state.ts';
import { decide, isAheadOf, type Rule, type RuleContext } from '../../core/session/transaction.ts';
import type { DataCatalog } from '../data.ts';
import { type Cancel, localDay } from '../lib/clock.ts';
import { Signal } from '../lib/signal.ts';
import type { SettingsStore } from '../settings.ts';
import { type Table, TokenIndex } from '../store/table.ts';
import { RetiredSessions } from './retired.ts';
import { SignsOfLife, WorkTime } from './unstored.ts';
import { Waits, type WaitsParts } from './waits.ts';

/** More than today, for a clock that is set back. */
const DAYS_OF_ROUNDS = 7;

export interface RegistryParts extends WaitsParts {
  catalog: DataCatalog;
  settings: SettingsStore;
  /** Makes tokens and ids. A simulation gives its own. */
  randomHex?(bytes: number): string;
}

export interface SessionChange {
  before: Session | undefined;
  after: Session;
  /** What the change added to the history. */
  added: ListedMessage[];
}

/** The kinds of change that a capability can listen to, so that an ordinary message runs none of its code. */
const TOPICS = {
  goal: ({ before, after }) => !!(before?.focus ?? after.focus),
  hooks: ({ before, after }) => !!(before?.hooks ?? after.hooks),
  /** Which chat it lives in, or whether that chat is running. */
  chat: ({ before, after }) =>
    before?.serverId !== after.serverId ||
    before?.conversation?.id !== after.conversation?.id ||
    before?.hooks?.transcriptPath !== after.hooks?.transcriptPath ||
    before?.offReason !== after.offReason ||
    after.dialogueState === 'ENDED',
  waking: ({ before, after }) => !!(before?.wakeable ?? after.wakeable),
  workspace: ({ before, after }) => before?.workspace !== after.workspace,
  report: ({ added }) => added.some(({ source }) => source === 'agent'),
  request: ({ after }) => !!after.request,
  /** Also one that says nothing, and so is not in the history. */
  newReport: ({ before, after: { report }, added }) =>
    added.some(({ source }) => source === 'agent') ||
    (!!report?.fresh && !(before?.report?.fresh && before.report.digest === report.digest)),
  typing: ({ before, after }) => before === after,
  files: ({ before, after, added }) => [...added, ...changedPending(before, after)].some(hasFiles),
} satisfies Record<string, (change: SessionChange) => boolean>;

/** The sessions, and the only way to change one: run a rule of the core on it and store the outcome. */
export class Registry {
  /** Fires at once, before the change is on disk, so that what follows from it shares its write. */
  readonly changed = new Signal<SessionChange>();
  /** A session has been retired or deleted, so whatever is kept in memory under its token can go. */
  readonly left = new Signal<string>();
  readonly retired: RetiredSessions;
  readonly signsOfLife: SignsOfLife;
  readonly waits: Waits;
  readonly workTime: WorkTime;
  readonly #parts: RegistryParts;
  readonly #sessions: Table<Session>;
  readonly #roundsByDay: Table<number>;
  readonly #typingUntil = new Map<string, number>();
  readonly #indexes = {
    conversation: new TokenIndex<Session>(({ conversation }) => conversation?.id),
    server: new TokenIndex<Session>(({ serverId }) => serverId),
    outgoingCall: new TokenIndex<Session>(({ outgoing }) => outgoing?.callId),
    creatingCall: new TokenIndex<Session>(({ createdBy }) => createdBy),
  };

  static async open(parts: RegistryParts): Promise<Registry> {
    const sessions = await parts.store.table('sessions', session);
    const roundsByDay = await parts.store.table('roundsByDay', z.number());
    return new Registry(parts, sessions, roundsByDay, await RetiredSessions.open(parts.store, parts.catalog));
  }

  private constructor(
    parts: RegistryParts,
    sessions: Table<Session>,
    roundsByDay: Table<number>,
    retired: RetiredSessions,
  ) {
    this.retired = retired;
    this.#parts = parts;
    this.#sessions = sessions;
    this.#roundsByDay = roundsByDay;
    this.#reindex();
    this.signsOfLife = new SignsOfLife(sessions, parts.clock);
    parts.store.rolledBack.subscribe(() => {
      this.signsOfLife.forgetAll();
      this.#reindex();
    });
    this.waits = new Waits(this, parts);
    const bringUpToDate = (token: string): void => {
      if (sessions.has(token)) this.change(token, () => {});
      else this.workTime.forget(token);
    };
    this.workTime = new WorkTime(parts.clock, bringUpToDate);
    this.#markOldPauses();
    for (const each of this.all()) if (isAheadOf(parts.clock.now(), each)) bringUpToDate(each.token);
  }

  /** A stored pause may not say whose it is. Where that is so of every live session, it was Pause all's. */
  #markOldPauses(): void {
    const live = this.#live();
    const unmarked = live.filter(({ paused, pausedWithAll }) => paused && pausedWithAll === undefined);
    const pausedWithAll = unmarked.length > 1 && unmarked.length === live.length;
    for (const { token } of unmarked) this.change(token, (tx) => markPause(tx, pausedWithAll));
  }

  #live(): Session[] {
    return this.all().filter((each) => isLive(each) && !each.archived);
  }

  /** Like `changed`, for one kind of change. */
  on(topic: keyof typeof TOPICS, listener: (change: SessionChange) => void): Cancel {
    return this.changed.subscribe((change) => TOPICS[topic](change) && listener(change));
  }

  /** In order of creation, without the retired ones. */
  all(): Session[] {
    const all = [...this.#sessions.values()].map((each) => this.signsOfLife.get(each.token) ?? each);
    return all.some(({ revivedAt }) => revivedAt) ? all.sort((a, b) => a.createdAt - b.createdAt) : all;
  }

  /** Every session, retired or not, that the person has not put in the archive. */
  searchable(): Pick<Session, 'token' | 'title' | 'lastContactAt'>[] {
    return [
      ...this.all().filter(({ archived, archivedByAge }) => !archived || archivedByAge),
      ...this.retired.all().filter(({ archivedByAge }) => archivedByAge),
    ];
  }

  /** Also finds a retired one. */
  get(token: string): Session | undefined {
    return this.signsOfLife.get(token) ?? this.#sessions.get(token) ?? this.#placeholderOf(token);
  }

  require(token: string): Session {
    const found = this.get(token);
    if (found) return found;
    throw unknownToken();
  }

  findBy(index: 'conversation' | 'server' | 'outgoingCall' | 'creatingCall', key: string): Session[] {
    const retired = index === 'conversation' ? this.retired.tokensOf(key) : [];
    return [...retired, ...this.#indexes[index].tokens(key)].map((token) => this.require(token));
  }

  roundsToday(): number {
    return this.#roundsByDay.get(localDay(this.#parts.clock.now())) ?? 0;
  }

  contextOf(token: string, language: Language = this.#parts.settings.language): RuleContext {
    const { clock, settings } = this.#parts;
    const now = clock.now();
    const day = localDay(now);
    return {
      now,
      day,
      language,
      settings: settings.current,
      roundsToday: this.#roundsByDay.get(day) ?? 0,
      typingUntil: this.#typingUntil.get(token) ?? 0,
      isHeldBack: this.waits.isHeldBack(token),
      library: this.#parts.loopHooks.playbooksOf(this.get(token)?.workspace ?? null),
      newId: () => `m_${this.#randomHex(6)}`,
    };
  }

  /**
   * Runs a rule, and then lets the session's open wait act on the outcome. Both reach the disk in one write, and
   * `store.saved()` tells when. A rule that throws changes nothing. With `mayWait`, mere signs of life are stored later.
   */
  change<Result>(token: string, rule: Rule<Result>, { mayWait = false } = {}): Result {
    const result = this.apply(token, rule, undefined, mayWait);
    this.waits.advance(token);
    return result;
  }

  /** The first half of `change`, for the rules of the wait itself. */
  apply<Result>(token: string, rule: Rule<Result>, language?: Language, mayWait = false): Result {
    const before = this.require(token);
    const context = this.contextOf(token, language);
    const spentMs = this.workTime.unstoredMs(token);
    const { session: after, ...outcome } = decide(before, context, (tx) => {
      addTime(tx.session, spentMs);
      return rule(tx);
    });
    const { history, roundsToday, result } = outcome;
    this.workTime.follow(after, spentMs);
    if (roundsToday !== context.roundsToday) this.#countRounds(context.day, roundsToday);
    const added = history.map((message) => this.#parts.store.append(token, message));
    this.#put({ before, after, added }, mayWait);
    return result;
  }

  create(fields: Omit<NewSession, 'token'> & { token?: string }): Session {
    if (this.#sessions.size >= LIMITS.liveSessions && this.#live().length >= LIMITS.liveSessions) {
      throw new ApiError(429, 'too_many_sessions', {
        en: `The hub is at its limit of ${LIMITS.liveSessions} live chats. End or clean up some first.`,
        zh: `进行中的对话已达 ${LIMITS.liveSessions} 个的上限，请先结束或清理一些。`,
      });
    }
    if (fields.token && this.get(fields.token))
      throw new ApiError(409, 'token_taken', {
        en: 'A chat has this token already.',
        zh: '已有对话使用这个 token。',
      });
    let token = fields.token;
    while (!token || this.get(token)) token = `ct_${this.#randomHex(4)}`;
    const created = startSession({ ...fields, token }, this.contextOf(token));
    this.#put({ before: undefined, after: created, added: [] });
    return created;
  }

  /** Holds back automatic messages until then. It is not stored: a restart takes longer than it lasts. */
  setTyping(token: string, until: number | undefined): void {
    const current = this.require(token);
    if (until) this.#typingUntil.set(token, until);
    else if (!this.#typingUntil.delete(token)) return;
    this.#put({ before: current, after: current, added: [] });
    this.waits.advance(token);
  }

  /** Moves a session out of the live state, into the archive. Any change brings it back. */
  retire(token: string): void {
    const session = this.require(token);
    this.retired.add(session.archived ? session : { ...session, archived: true, archivedByAge: true });
    this.#drop(session);
  }

  /** Deletes a session's rows and logs. */
  erase(token: string): void {
    const live = this.#sessions.has(token) ? this.require(token) : undefined;
    this.retired.erase(token);
    if (live) this.#drop(live);
  }

  #drop(session: Session): void {
    for (const index of Object.values(this.#indexes)) index.update(session, undefined);
    this.#typingUntil.delete(session.token);
    this.signsOfLife.forget(session.token);
    this.left.emit(session.token);
  }

  #placeholderOf(token: string): Session | undefined {
    const row = this.retired.get(token);
    // The library is found through this very session.
    return row && placeholderSession(row, this.contextOf(''));
  }

  #randomHex(bytes: number): string {
    return this.#parts.randomHex?.(bytes) ?? randomBytes(bytes).toString('hex');
  }

  #countRounds(day: string, rounds: number): void {
    this.#roundsByDay.set(day, rounds);
    for (const [old] of [...this.#roundsByDay.entries()].slice(0, -DAYS_OF_ROUNDS))
      if (old !== day) this.#roundsByDay.delete(old);
  }

  #put(given: SessionChange, mayWait = false): void {
    const revived = !this.#sessions.has(given.after.token) && this.retired.revive(given.after.token);
    const change = revived
      ? { ...given, after: { ...given.after, revivedAt: this.#parts.clock.now() } }
      : given;
    if (!mayWait || !this.signsOfLife.hold(change.after)) {
      this.#sessions.set(change.after.token, change.after);
      this.signsOfLife.forget(change.after.token);
    }
    const moment = momentAfter(change.before, change.after, this.#parts.clock.now());
    if (moment) this.#parts.store.append(TIMELINE_LOG + change.after.token, moment);
    for (const index of Object.values(this.#indexes))
      index.update(revived ? undefined : change.before, change.after);
    this.changed.emit(change);
  }

  #reindex(): void {
    for (const index of Object.values(this.#indexes)) {
      index.clear();
      for (const each of this.#sessions.values()) index.update(undefined, each);
    }
  }
}
