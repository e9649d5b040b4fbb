import type { ToolResult } from '../../core/api/agent.ts';
import type { BindingChoice } from '../../core/api/sessions.ts';
import type { Language } from '../../core/language.ts';
import { openQuestion } from '../../core/session/answers.ts';
import { type Caller, claim, moveTo } from '../../core/session/binding.ts';
import { isHeldBack } from '../../core/session/held-back.ts';
import { noteHooks } from '../../core/session/hooks.ts';
import { holdAsLookalike, looksLike } from '../../core/session/join.ts';
import type { Session } from '../../core/session/session.ts';
import { inQuotes } from '../../core/wording/markers.ts';
import { NOTES } from '../../core/wording/notes.ts';
import { wordEnded } from '../../core/wording/results.ts';
import { TO_AGENT } from '../../core/wording/to-agent.ts';
import type { Announcement } from './hook-announcements.ts';
import type { Presence } from './presence.ts';
import type { Registry } from './registry.ts';
import type { Waits } from './waits.ts';

/** A call that gets this result in place of a session. */
export class NoSession extends Error {
  readonly result: ToolResult;

  constructor(text: string, isError = true) {
    super(text);
    this.result = { text, isError };
  }
}

export interface Seeker extends Caller {
  token?: string;
  callId?: string;
  language: Language;
  announcement?: Announcement;
}

/** Finds, makes and moves the sessions of callers. It never guesses: see `core/session/binding.ts`. */
export class Selection {
  readonly #registry: Registry;
  readonly #waits: Waits;
  readonly #presence: Presence;

  constructor(registry: Registry, waits: Waits, presence: Presence) {
    this.#registry = registry;
    this.#waits = waits;
    this.#presence = presence;
  }

  /** The session of the token, else the only live one of the conversation. */
  find({ token, conversation, language }: Seeker): Session | undefined {
    const words = TO_AGENT[language];
    if (token) {
      const session = this.#ofToken(token);
      if (!session) throw new NoSession(`[TOKEN_UNKNOWN] ${words.tokenUnknown}`);
      return session;
    }
    const plans = conversation ? this.#registry.findBy('conversation', conversation.id) : [];
    const live = plans.filter(({ dialogueState }) => dialogueState !== 'ENDED');
    if (live.length <= 1) return live[0];
    const list = live.map((plan) => `- ${plan.token} ${inQuotes(plan.planLabel ?? plan.title)}`);
    throw new NoSession([`[TOKEN_UNKNOWN] ${words.severalPlans}`, ...list].join('\n'));
  }

  /** The token of a session that the person has joined to another leads to that one. */
  #ofToken(token: string): Session | undefined {
    const session = this.#registry.get(token);
    if (session && session.dialogueState !== 'ENDED') return session;
    return this.#registry.all().find(({ joinedTokens }) => joinedTokens?.includes(token)) ?? session;
  }

  /** Also finds a conversation's ended session, so that its agent can be told. */
  require(seeker: Seeker): Session {
    const { conversation, language } = seeker;
    const session =
      this.find(seeker) ?? (conversation && this.#registry.findBy('conversation', conversation.id)[0]);
    if (!session) throw new NoSession(`[TOKEN_UNKNOWN] ${TO_AGENT[language].tokenMissing}`);
    return session;
  }

  requireLive(seeker: Seeker): Session {
    const session = this.require(seeker);
    if (session.dialogueState === 'ENDED') throw new NoSession(wordEnded(seeker.language), false);
    return session;
  }

  /** Makes the seeker the agent of its session, unless that belongs to another conversation. */
  join(seeker: Seeker): string {
    const { token } = this.requireLive(seeker);
    const { announcement, language } = seeker;
    if (!this.#registry.change(token, (tx) => claim(tx, seeker)))
      throw new NoSession(`[TOKEN_TITLE_MISMATCH] ${TO_AGENT[language].conflict}`);
    if (announcement) this.#registry.change(token, (tx) => noteHooks(tx, announcement));
    return token;
  }

  create(seeker: Seeker): string {
    const { title, planLabel = null, callId, client = null, language } = seeker;
    const [retried] = callId ? this.#registry.findBy('creatingCall', callId) : [];
    const fields = { title: title ?? NOTES[language].untitled, agentTitle: title ?? '', planLabel, client };
    if (retried) return this.join({ ...seeker, token: retried.token });
    const lookalikes = this.#lookalikes(seeker);
    const { token } = this.#registry.create({ ...fields, ...this.#restraints(seeker), createdBy: callId });
    if (lookalikes.length > 0) this.#registry.change(token, (tx) => holdAsLookalike(tx, lookalikes));
    return this.join({ ...seeker, token });
  }

  #lookalikes(seeker: Seeker): Session[] {
    return this.#registry.all().filter((session) =>
      looksLike(session, seeker, {
        pendingWait: this.#waits.callOf(session.token) !== undefined,
        linked: this.#presence.isLinked(session),
      }),
    );
  }

  /** A new plan goes on spending from where its conversation stands, or an agent could start afresh at will. */
  #restraints({ conversation }: Seeker): Partial<Session> {
    const plans = conversation ? this.#registry.findBy('conversation', conversation.id) : [];
    const latest = plans.findLast(({ dialogueState }) => dialogueState !== 'ENDED');
    return latest ? restraintsOf(latest) : {};
  }

  /** Settles a conflict as the person chose, and gives the token that the second conversation now has, if any. */
  settle(token: string, choice: BindingChoice, seeker: Seeker): string | undefined {
    const session = this.#registry.require(token);
    const { conflict, workspace, title } = session;
    const conversation = seeker.conversation ?? (conflict && { id: conflict.id, trusted: conflict.trusted });
    if (choice === 'move') {
      this.#waits.release(token, 'person');
      this.#registry.change(token, (tx) => moveTo(tx, conversation));
      return token;
    }
    this.#registry.change(token, ({ session }) => {
      session.conflict = undefined;
    });
    if (choice === 'keep') return undefined;
    // Unless its client names another chat, the caller may be the session's own agent.
    const isOtherChat = conversation?.trusted && conversation.id !== session.conversation?.id;
    const restraints = seeker.callId && !isOtherChat ? restraintsOf(session) : {};
    const fields = { title: seeker.title ?? conflict?.title ?? title, workspace, conversation };
    return this.#registry.create({ ...fields, ...restraints }).token;
  }
}

function restraintsOf(session: Session): Partial<Session> {
  const { budget, stretch } = session;
  const needsPerson = session.attention?.kind === 'blocked' || !!openQuestion(session);
  const pausedWithAll = needsPerson ? undefined : session.pausedWithAll;
  return { paused: isHeldBack(session) || needsPerson, pausedWithAll, budget, stretch };
}
