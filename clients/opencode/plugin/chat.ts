import type { HookAnswer, HookEvent } from '../../../core/api/hooks.ts';
import type { holdRequest } from '../../../core/api/requests.ts';
import type { InputOf, OutputOf } from '../../../core/api/route.ts';
import type { ReportedWorkspace } from '../../../core/workspace.ts';
import { holdAtHub, postToHub } from '../../../host/hub-post.ts';
import { type EventDetails, stopped } from '../../hooks/protocol.ts';
import type { Server, UserMessage } from './opencode.ts';
import type { Prompt } from './requests.ts';
import { Turn } from './turn.ts';

const CLIENT = 'opencode';
/** A tool call waits for the hub's answer, and must not wait long. */
const DEADLINE_MS = 5000;

export interface ChatParts {
  server: Server;
  env: NodeJS.ProcessEnv;
  workspace: ReportedWorkspace;
  /** `opencode run` exits as soon as its turn ends, so nothing can start another. */
  isOneTurn: boolean;
}

/** One conversation, with its subagents: what the hub is told of it, and what the hub has it do. */
export class Chat {
  readonly id: string;
  turn: Turn | undefined;
  /** Spent, and not yet told. */
  tokens = 0;
  readonly #parts: ChatParts;
  /** The POSTs that are open at the hub, by the id of a request or by their purpose. */
  readonly #held = new Map<string, AbortController>();
  #lastPrompt: UserMessage | undefined;
  #told: Promise<unknown> = Promise.resolve();

  constructor(id: string, parts: ChatParts) {
    this.id = id;
    this.#parts = parts;
  }

  /** Events reach the hub in the order in which they happened. With no hub, the answer is empty. */
  tell(details: EventDetails, subagent = false): Promise<HookAnswer> {
    const signal = AbortSignal.timeout(DEADLINE_MS);
    const telling = this.#told.then(async () => {
      const { env, workspace } = this.#parts;
      const { tokens } = this;
      const event: HookEvent = { ...this.#origin(), ...workspace, subagent, tokens, ...details };
      const answer = await postToHub<HookAnswer>('/api/agent/hook', event, { env, signal }).catch(() => {});
      if (!answer) return {};
      this.tokens -= tokens;
      if (this.turn) void this.#awaitInterrupt();
      return answer;
    });
    this.#told = telling;
    return telling;
  }

  notePrompt(message: UserMessage): void {
    if (message.time.created >= (this.#lastPrompt?.time.created ?? 0)) this.#lastPrompt = message;
  }

  startTurn(): void {
    this.turn ??= new Turn();
  }

  async endTurn(): Promise<void> {
    const ending = this.turn?.ending();
    if (!ending) return;
    if (this.#parts.isOneTurn) return this.close();
    this.turn = undefined;
    this.hangUp();
    const { continueWith } = await this.tell(stopped(ending.outcome));
    if (continueWith && !this.turn) await this.#prompt(continueWith);
  }

  /** OpenCode's own prompt stays up meanwhile, and the first answer wins. */
  async ask(key: string, prompt: Prompt, from: { subagent: boolean; toolUseId?: string }): Promise<void> {
    const { server, workspace } = this.#parts;
    const input: InputOf<typeof holdRequest> = {
      ...this.#origin(),
      ...from,
      workspace: workspace.workspace,
      key,
      asked: prompt.asked,
    };
    const { decision } =
      (await this.#hold<OutputOf<typeof holdRequest>>(key, '/api/agent/request', input)) ?? {};
    if (!decision) return;
    if (decision.decision === 'deny' && this.turn) this.turn.isRefusedByHub = true;
    const { url, body, note } = prompt.replyTo(decision);
    if (note) await this.#prompt(note, { noReply: true });
    await server.post(url, body);
  }

  async abort(): Promise<void> {
    await this.#parts.server.post(`/session/${this.id}/abort`);
  }

  async close(): Promise<void> {
    this.turn = undefined;
    this.hangUp();
    await this.tell({ kind: 'end' });
  }

  /** Closes one POST, or all. That is how the hub learns that a request was settled here. */
  hangUp(key?: string): void {
    for (const [each, held] of this.#held) {
      if (key !== undefined && key !== each) continue;
      held.abort();
      this.#held.delete(each);
    }
  }

  #origin() {
    return { client: CLIENT, conversationId: this.id };
  }

  async #awaitInterrupt(): Promise<void> {
    if (await this.#hold('interrupt', '/api/agent/interrupt', this.#origin()))
      await this.abort().catch(() => {});
  }

  /** Gives nothing if one with this key is open already. */
  async #hold<Output extends object>(key: string, path: string, input: object): Promise<Output | undefined> {
    if (this.#held.has(key)) return undefined;
    const held = new AbortController();
    this.#held.set(key, held);
    const { signal } = held;
    const answer = await holdAtHub<Output>(path, input, { env: this.#parts.env, signal }).catch(
      () => undefined,
    );
    if (signal.aborted) return undefined;
    this.#held.delete(key);
    return answer;
  }

  /** Left out, the agent and the model would be the defaults, and a chat in Plan would start to build. */
  async #prompt(text: string, { noReply = false } = {}): Promise<void> {
    const { agent, model } = this.#lastPrompt ?? {};
    const parts = [{ type: 'text', text, synthetic: true }];
    const body = { agent, model, variant: model?.variant, noReply, parts };
    await this.#parts.server.post(`/session/${this.id}/${noReply ? 'message' : 'prompt_async'}`, body);
  }
}
