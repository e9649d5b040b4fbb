import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CLIENTS } from '../../clients/clients.ts';
import { SECTION_START } from '../../clients/names.ts';
import type { ToolCall, ToolResult } from '../../core/api/agent.ts';
import type { BindingChoice } from '../../core/api/sessions.ts';
import { noteResumed } from '../../core/context/layers.ts';
import { ApiError } from '../../core/errors.ts';
import type { Language } from '../../core/language.ts';
import { belongsElsewhere, type Caller, claim, moveTo } from '../../core/session/binding.ts';
import { LOOKALIKE } from '../../core/session/controls.ts';
import { noteHooks } from '../../core/session/hooks.ts';
import { holdAsLookalike, looksLike } from '../../core/session/join.ts';
import { countQueuedByPerson } from '../../core/session/message.ts';
import type { Session } from '../../core/session/session.ts';
import { isPausedOrBlocked, openQuestion } from '../../core/session/state.ts';
import { defuseMarkers, inQuotes } from '../../core/wording/markers.ts';
import { NOTES } from '../../core/wording/notes.ts';
import { wordEnded } from '../../core/wording/results.ts';
import { TO_AGENT } from '../../core/wording/to-agent.ts';
import type { Clock } from '../lib/clock.ts';
import { isFolder } from '../lib/folders.ts';
import type { Store } from '../store/store.ts';
import type { Presence } from './connections.ts';
import type { Announcement } from './hooks.ts';
import type { LoopHooks } from './loop-hooks.ts';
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
  return { paused: isPausedOrBlocked(session) || needsPerson, pausedWithAll, budget, stretch };
}

interface BindingParts {
  registry: Registry;
  selection: Selection;
  gate: Gate;
  presence: Presence;
  store: Store;
}

/** The tools that give a chat its session, and those that check that it still has it. */
export class BindingTools {
  readonly #parts: BindingParts;

  constructor(parts: BindingParts) {
    this.#parts = parts;
  }

  select(call: ToolCall, seeker: Seeker): Promise<ToolResult> {
    const { selection } = this.#parts;
    return this.#introduce(call, seeker, selection.find(seeker)?.token ?? selection.create(seeker));
  }

  init(call: ToolCall, seeker: Seeker): Promise<ToolResult> {
    const { selection } = this.#parts;
    const bound = call.arguments.newPlan ? undefined : selection.find({ ...seeker, token: undefined });
    return this.#introduce(call, seeker, bound?.token ?? selection.create(seeker));
  }

  applyChoice(call: ToolCall, seeker: Seeker): Promise<ToolResult> {
    const { selection } = this.#parts;
    const { choice } = call.arguments;
    if (!choice) throw new ApiError(400, 'invalid_input', 'choice: must be keep, move or new');
    const token = selection.settle(selection.requireLive(seeker).token, choice, seeker);
    if (token) return this.#introduce(call, seeker, token);
    return this.#whenSaved(`[BINDING] OK ${TO_AGENT[seeker.language].kept}`);
  }

  verifyBinding(seeker: Seeker): Promise<ToolResult> {
    this.#visit(seeker);
    return this.#whenSaved(`[BINDING] OK ${TO_AGENT[seeker.language].bound}`);
  }

  verifyLink(seeker: Seeker): Promise<ToolResult> {
    const passed = `[MCP_LINK] PASS ${TO_AGENT[seeker.language].linked}`;
    return this.#check('[MCP_LINK]', seeker, () => this.#whenSaved(passed));
  }

  verifyGate(call: ToolCall, seeker: Seeker): Promise<ToolResult> {
    return this.#check('[GATE]', seeker, async (token) => ({
      text: await this.#verdict(call, seeker, token),
    }));
  }

  async #introduce(call: ToolCall, seeker: Seeker, token: string): Promise<ToolResult> {
    const { selection, registry } = this.#parts;
    selection.join({ ...seeker, token });
    registry.change(token, noteResumed);
    const session = registry.require(token);
    const words = TO_AGENT[seeker.language];
    const queued = countQueuedByPerson(session);
    const lines = [`[SESSION] ${token}`, words.selected(session.title), words.howToLoop];
    if (session.attention?.cause === LOOKALIKE) lines.push(words.lookalike);
    if (queued > 0) lines.push(words.queued(queued));
    return { text: [...lines, await this.#verdict(call, seeker, token)].join('\n') };
  }

  async #verdict(call: ToolCall, seeker: Seeker, token: string): Promise<string> {
    const { gate, registry, store } = this.#parts;
    const { workspace } = call.arguments;
    await store.saved();
    if (workspace && !seeker.workspace)
      return `[GATE] FAIL\n${TO_AGENT[seeker.language].gate.badWorkspace(workspace)}`;
    return gate.verdict(registry.require(token), seeker.language, { remote: call.filesFolder !== undefined });
  }

  /** A check must not take the session from the server that its agent is using. */
  #visit(seeker: Seeker): string {
    const { selection, presence } = this.#parts;
    const session = selection.requireLive(seeker);
    const isTaken = presence.isLinked(session) && session.serverId !== seeker.serverId;
    return isTaken && !belongsElsewhere(session, seeker) ? session.token : selection.join(seeker);
  }

  /** A check answers FAIL where another tool would give an error. */
  async #check(
    marker: string,
    seeker: Seeker,
    pass: (token: string) => Promise<ToolResult>,
  ): Promise<ToolResult> {
    try {
      return await pass(this.#visit(seeker));
    } catch (error) {
      if (!(error instanceof NoSession)) throw error;
      return this.#whenSaved(`${marker} FAIL\n${error.result.text}`);
    }
  }

  async #whenSaved(text: string): Promise<ToolResult> {
    await this.#parts.store.saved();
    return { text };
  }
}

const PASS_LIFE_MS = 10 * 60_000;

/** One line of the verdict. Only what `fails` makes it a failure, and even that never ends the loop. */
interface Finding {
  text: string;
  fails?: boolean;
}

async function checkRule(workspace: string, language: Language): Promise<string | undefined> {
  const anyHas = async (files: string[], words: string): Promise<boolean> => {
    const texts = files.map((file) => readFile(join(workspace, file), 'utf8').catch(() => ''));
    return (await Promise.all(texts)).some((text) => text.includes(words));
  };
  const ruleFiles = CLIENTS.flatMap((client) => client.ruleFiles ?? []);
  if (await anyHas(ruleFiles, 'wait_for_user_input')) return undefined;
  // A client can be set to read a file of any name.
  const others = (await readdir(workspace).catch(() => [])).filter((name) => /\.md$/i.test(name));
  return (await anyHas(others, SECTION_START)) ? undefined : TO_AGENT[language].gate.noRule;
}

/** The preflight of a session whose binding is already known to be right. */
export class Gate {
  readonly #loopHooks: Required<LoopHooks>;
  readonly #clock: Clock;
  readonly #passes = new Map<string, { at: number; subject: string; text: string }>();

  constructor({
    clock,
    registry,
    loopHooks,
  }: { clock: Clock; registry: Registry; loopHooks: Required<LoopHooks> }) {
    this.#loopHooks = loopHooks;
    this.#clock = clock;
    registry.left.subscribe((token) => this.#passes.delete(token));
  }

  /** `remote` means that the workspace is on the agent's machine, where the hub cannot look. */
  async verdict(session: Session, language: Language, { remote }: { remote: boolean }): Promise<string> {
    const subject = `${language} ${session.workspace}`;
    const pass = this.#passes.get(session.token);
    if (pass?.subject === subject && this.#clock.now() - pass.at < PASS_LIFE_MS) return pass.text;

    const findings = remote ? [] : await this.#inspect(session, language);
    const failed = findings.some(({ fails }) => fails);
    const text = [
      failed ? '[GATE] FAIL' : '[GATE] PASS',
      ...findings.map((finding) => defuseMarkers(finding.text)),
    ].join('\n');
    if (!failed) this.#passes.set(session.token, { at: this.#clock.now(), subject, text });
    return text;
  }

  async #inspect(session: Session, language: Language): Promise<Finding[]> {
    const { workspace } = session;
    const words = TO_AGENT[language].gate;
    if (!workspace) return [{ text: words.noWorkspace }];
    if (!(await isFolder(workspace))) return [{ text: words.badWorkspace(workspace), fails: true }];
    const lines = await Promise.all([
      checkRule(workspace, language),
      this.#loopHooks.preflight(session, workspace, language),
    ]);
    return lines.flatMap((text) => (text ? { text } : []));
  }
}
