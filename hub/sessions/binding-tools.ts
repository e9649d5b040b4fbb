import type { ToolCall, ToolResult } from '../../core/api/agent.ts';
import { noteResumed } from '../../core/context/layers.ts';
import { ApiError } from '../../core/errors.ts';
import { belongsElsewhere } from '../../core/session/binding.ts';
import { countQueuedByPerson } from '../../core/session/queue.ts';
import { LOOKALIKE } from '../../core/session/standing.ts';
import { TO_AGENT } from '../../core/wording/to-agent.ts';
import type { Store } from '../store/store.ts';
import type { Gate } from './gate.ts';
import type { Presence } from './presence.ts';
import type { Registry } from './registry.ts';
import { NoSession, type Seeker, type Selection } from './selection.ts';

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
