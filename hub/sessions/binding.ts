import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CLIENTS } from '../../clients/clients.ts';
import { SECTION_START } from '../../clients/names.ts';
import type { ToolCall, ToolResult } from '../../core/api/agent.ts';
import type { BindingChoice } from '../../core/api/sessions.ts';
import { noteResumed } from '../../core/context/layers.ts';
import { fieldError } from '../../core/errors.ts';
import type { Language } from '../../core/language.ts';
import { belongsElsewhere, type Caller, claim, clearConflict, moveTo } from '../../core/session/binding.ts';
import { LOOKALIKE } from '../../core/session/controls.ts';
import { inheritedLimits } from '../../core/session/create.ts';
import { noteHooks } from '../../core/session/hooks.ts';
import { holdAsLookalike, looksLike } from '../../core/session/join.ts';
import { countQueuedByPerson } from '../../core/session/message.ts';
import type { Session } from '../../core/session/session.ts';
import { isLive } from '../../core/session/state.ts';
import { defuseMarkers, inQuotes } from '../../core/wording/markers.ts';
import { NOTES } from '../../core/wording/notes.ts';
import { wordEnded } from '../../core/wording/results.ts';
import { TO_AGENT } from '../../core/wording/to-agent.ts';
import { isSamePath } from '../../host/folder-id.ts';
import type { Clock } from '../lib/clock.ts';
import { isFolder } from '../lib/folders.ts';
import type { Store } from '../store/store.ts';
import type { Connections } from './connections.ts';
import type { ExpectedCall } from './hooks.ts';
import type { LoopHooks } from './loop-hooks.ts';
import type { Registry } from './registry.ts';
import type { Waits } from './waits.ts';

const PASS_LIFE_MS = 10 * 60_000;

/** A call that gets this result in place of a session. */
export class NoSession extends Error {
  readonly result: ToolResult;

  constructor(text: string, isError = true) {
    super(text);
    this.result = { text, isError };
  }
}

export interface ToolCaller extends Caller {
  token?: string;
  callId?: string;
  language: Language;
  /** What a hook saw of the call. */
  expected?: ExpectedCall;
}

interface BindingParts {
  registry: Registry;
  waits: Waits;
  connections: Connections;
  store: Store;
  clock: Clock;
  loopHooks: Required<LoopHooks>;
}

/** Finds, makes, moves and checks the sessions of callers. It never guesses: see `core/session/binding.ts`. */
export class Binding {
  readonly #parts: BindingParts;
  readonly #passes = new Map<string, { at: number; subject: string; text: string }>();

  constructor(parts: BindingParts) {
    this.#parts = parts;
    parts.registry.left.subscribe((token) => this.#passes.delete(token));
  }

  select(call: ToolCall, caller: ToolCaller): Promise<ToolResult> {
    return this.#introduce(call, caller, this.#find(caller)?.token ?? this.#create(caller));
  }

  init(call: ToolCall, caller: ToolCaller): Promise<ToolResult> {
    const bound = call.arguments.newPlan ? undefined : this.#find({ ...caller, token: undefined });
    return this.#introduce(call, caller, bound?.token ?? this.#create(caller));
  }

  applyChoice(call: ToolCall, caller: ToolCaller): Promise<ToolResult> {
    const { choice } = call.arguments;
    if (!choice)
      throw fieldError('choice', { en: 'must be keep, move or new', zh: '必须是 keep、move 或 new' });
    const token = this.settle(this.#requireLive(caller).token, choice, caller);
    if (token) return this.#introduce(call, caller, token);
    return this.#whenSaved(`[BINDING] OK ${TO_AGENT[caller.language].kept}`);
  }

  verifyBinding(caller: ToolCaller): Promise<ToolResult> {
    this.#visit(caller);
    return this.#whenSaved(`[BINDING] OK ${TO_AGENT[caller.language].bound}`);
  }

  verifyLink(caller: ToolCaller): Promise<ToolResult> {
    const passed = `[MCP_LINK] PASS ${TO_AGENT[caller.language].linked}`;
    return this.#check('[MCP_LINK]', caller, () => this.#whenSaved(passed));
  }

  verifyGate(call: ToolCall, caller: ToolCaller): Promise<ToolResult> {
    return this.#check('[GATE]', caller, async (token) => ({ text: await this.#gate(call, caller, token) }));
  }

  /** Also finds a conversation's ended session, so that its agent can be told. */
  require(caller: ToolCaller): Session {
    const session = this.#find(caller) ?? this.#plansOf(caller)[0];
    if (!session) throw new NoSession(`[TOKEN_UNKNOWN] ${TO_AGENT[caller.language].tokenMissing}`);
    return session;
  }

  /** Makes the caller the agent of its session, unless that belongs to another conversation. */
  join(caller: ToolCaller): string {
    const { registry } = this.#parts;
    const { token } = this.#requireLive(caller);
    const { expected, language } = caller;
    if (!registry.change(token, (tx) => claim(tx, caller)))
      throw new NoSession(`[TOKEN_TITLE_MISMATCH] ${TO_AGENT[language].conflict}`);
    if (expected) registry.change(token, (tx) => noteHooks(tx, expected));
    return token;
  }

  /** Settles a conflict as the person chose, and gives the token that the second conversation now has, if any. */
  settle(token: string, choice: BindingChoice, caller: ToolCaller): string | undefined {
    const { registry, waits } = this.#parts;
    const session = registry.require(token);
    const { conflict, workspace, title } = session;
    const conversation = caller.conversation ?? (conflict && { id: conflict.id, trusted: conflict.trusted });
    if (choice === 'move') {
      waits.release(token, 'person');
      registry.change(token, (tx) => moveTo(tx, conversation));
      return token;
    }
    registry.change(token, clearConflict);
    if (choice === 'keep') return undefined;
    // Unless its client names another chat, the caller may be the session's own agent.
    const isOtherChat = conversation?.trusted && conversation.id !== session.conversation?.id;
    const limits = caller.callId && !isOtherChat ? inheritedLimits(session) : {};
    return registry.create({
      title: caller.title ?? conflict?.title ?? title,
      workspace,
      conversation,
      ...limits,
    }).token;
  }

  /** The gate's verdict. A failure never ends the loop. `isRemote`: the hub cannot look at the agent's machine. */
  async preflight(session: Session, language: Language, isRemote: boolean): Promise<string> {
    const { clock, loopHooks } = this.#parts;
    const { token, workspace } = session;
    const words = TO_AGENT[language].gate;
    const subject = `${language} ${workspace}`;
    const pass = this.#passes.get(token);
    if (pass?.subject === subject && clock.now() - pass.at < PASS_LIFE_MS) return pass.text;

    let findings = isRemote || workspace ? [] : [words.noWorkspace];
    if (!isRemote && workspace) {
      if (!(await isFolder(workspace))) return `[GATE] FAIL\n${defuseMarkers(words.badWorkspace(workspace))}`;
      const checks = [checkRule(workspace, language), loopHooks.preflight(session, workspace, language)];
      findings = (await Promise.all(checks)).flatMap((line) => line || []);
    }
    const text = ['[GATE] PASS', ...findings.map(defuseMarkers)].join('\n');
    this.#passes.set(token, { at: clock.now(), subject, text });
    return text;
  }

  /** The session of the token, else the only live one of the conversation. */
  #find(caller: ToolCaller): Session | undefined {
    const words = TO_AGENT[caller.language];
    if (caller.token) {
      const session = this.#ofToken(caller.token);
      if (!session) throw new NoSession(`[TOKEN_UNKNOWN] ${words.tokenUnknown}`);
      return session;
    }
    const live = this.#plansOf(caller).filter(isLive);
    if (live.length <= 1) return live[0];
    const list = live.map((plan) => `- ${plan.token} ${inQuotes(plan.planLabel ?? plan.title)}`);
    throw new NoSession([`[TOKEN_UNKNOWN] ${words.severalPlans}`, ...list].join('\n'));
  }

  /** The token of a session that the person has joined to another leads to that one. */
  #ofToken(token: string): Session | undefined {
    const { registry } = this.#parts;
    const session = registry.get(token);
    if (session && isLive(session)) return session;
    return registry.all().find(({ joinedTokens }) => joinedTokens?.includes(token)) ?? session;
  }

  #plansOf({ conversation }: ToolCaller): Session[] {
    return conversation ? this.#parts.registry.findBy('conversation', conversation.id) : [];
  }

  #requireLive(caller: ToolCaller): Session {
    const session = this.require(caller);
    if (!isLive(session)) throw new NoSession(wordEnded(caller.language), false);
    return session;
  }

  #create(caller: ToolCaller): string {
    const { registry, connections } = this.#parts;
    const { title, planLabel = null, callId, client = null, language } = caller;
    const [retried] = callId ? registry.findBy('creatingCall', callId) : [];
    if (retried) return this.join({ ...caller, token: retried.token });
    const lookalikes = registry
      .all()
      .filter((each) => looksLike(each, caller, connections.linkOf(each), isSamePath));
    const latest = this.#plansOf(caller).findLast(isLive);
    const fields = { title: title ?? NOTES[language].untitled, agentTitle: title ?? '', planLabel, client };
    const { token } = registry.create({
      ...fields,
      ...(latest && inheritedLimits(latest)),
      createdBy: callId,
    });
    if (lookalikes.length > 0) registry.change(token, (tx) => holdAsLookalike(tx, lookalikes));
    return this.join({ ...caller, token });
  }

  async #introduce(call: ToolCall, caller: ToolCaller, token: string): Promise<ToolResult> {
    const { registry } = this.#parts;
    this.join({ ...caller, token });
    registry.change(token, noteResumed);
    const session = registry.require(token);
    const words = TO_AGENT[caller.language];
    const queued = countQueuedByPerson(session);
    const lines = [`[SESSION] ${token}`, words.selected(session.title), words.howToLoop];
    if (session.attention?.cause === LOOKALIKE) lines.push(words.lookalike);
    if (queued > 0) lines.push(words.queued(queued));
    return { text: [...lines, await this.#gate(call, caller, token)].join('\n') };
  }

  async #gate(call: ToolCall, caller: ToolCaller, token: string): Promise<string> {
    const { registry, store } = this.#parts;
    const { workspace } = call.arguments;
    await store.saved();
    if (workspace && !caller.workspace)
      return `[GATE] FAIL\n${TO_AGENT[caller.language].gate.badWorkspace(workspace)}`;
    return this.preflight(registry.require(token), caller.language, call.filesFolder !== undefined);
  }

  /** A check must not take the session from the server that its agent is using. */
  #visit(caller: ToolCaller): string {
    const session = this.#requireLive(caller);
    const isTaken = this.#parts.connections.linkOf(session).linked && session.serverId !== caller.serverId;
    return isTaken && !belongsElsewhere(session, caller) ? session.token : this.join(caller);
  }

  /** A check answers FAIL where another tool would give an error. */
  async #check(
    marker: string,
    caller: ToolCaller,
    pass: (token: string) => Promise<ToolResult>,
  ): Promise<ToolResult> {
    try {
      return await pass(this.#visit(caller));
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
