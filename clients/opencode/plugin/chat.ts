import { setTimeout as sleep } from 'node:timers/promises';
import type { HookAnswer } from '../../../core/api/hooks.ts';
import type { awaitInterrupt } from '../../../core/api/opencode.ts';
import type { holdRequest } from '../../../core/api/requests.ts';
import type { holdWaker } from '../../../core/api/waking.ts';
import type { Origin } from '../../../core/requests/request.ts';
import type { ReportedWorkspace } from '../../../core/workspace.ts';
import type { EventDetails } from '../../hooks/protocol.ts';
import { HubLink, RETRY_MS } from './hub-link.ts';
import type { Server, UserMessage } from './opencode.ts';
import type { Prompt } from './requests.ts';
import { Turn } from './turn.ts';

const WAKER = 'waker';
const INTERRUPT = 'interrupt';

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
  readonly hub: HubLink;
  turn: Turn | undefined;
  readonly #parts: ChatParts;
  readonly #origin: ReportedWorkspace & { client: string; conversationId: string };
  #lastPrompt: UserMessage | undefined;

  constructor(id: string, parts: ChatParts) {
    this.id = id;
    this.hub = new HubLink(parts.env);
    this.#parts = parts;
    this.#origin = { client: 'opencode', conversationId: id, ...parts.workspace };
  }

  /** Gives nothing when there is no hub. */
  async tell(details: EventDetails, subagent = false): Promise<HookAnswer | undefined> {
    const answer = await this.hub.tell({ ...this.#origin, subagent, ...details });
    if (!answer || details.kind === 'end') return answer;
    // The hub releases the waker of a chat with no session, so it is offered again wherever there may be one.
    if (details.kind === 'stop' || ('chatTool' in details && details.chatTool))
      this.#awaitWake().catch(() => {});
    if (this.turn) this.#awaitInterrupt().catch(() => {});
    return answer;
  }

  notePrompt(message: UserMessage): void {
    if (message.time.created >= (this.#lastPrompt?.time.created ?? 0)) this.#lastPrompt = message;
  }

  startTurn(): void {
    this.turn ??= new Turn();
  }

  async endTurn(): Promise<void> {
    const stop = this.turn?.stop(Date.now());
    if (!stop) return;
    this.turn = undefined;
    // Only a subagent in the background can still be asking, and only after a turn that went well.
    this.hub.hangUp((key) => (stop.outcome === 'completed' ? key === INTERRUPT : key !== WAKER));
    if (this.#parts.isOneTurn) {
      if (stop.failure) await this.tell(stop);
      return this.close();
    }
    let answer = await this.tell(stop);
    // A hub that is restarting must still hear of it, or it would take an Esc for silence and wake the chat.
    while (!answer && this.hub.isHolding(WAKER)) {
      await sleep(RETRY_MS);
      if (this.turn) return;
      answer = await this.tell(stop);
    }
    if (answer?.continueWith && !this.turn) await this.#prompt(answer.continueWith);
  }

  /** OpenCode's own prompt stays up meanwhile, and the first answer wins. */
  async ask(
    key: string,
    { asked, replyTo }: Prompt,
    from: Pick<Origin, 'subagent' | 'toolUseId'>,
  ): Promise<void> {
    const input = { ...this.#origin, ...from, key, asked };
    const { decision } = (await this.hub.hold<typeof holdRequest>(key, '/api/agent/request', input)) ?? {};
    if (!decision) return;
    if (decision.decision === 'deny' && this.turn) this.turn.isRefusedByHub = true;
    const { url, body, note } = replyTo(decision);
    if (note && this.turn) await this.#prompt(note, { noReply: true });
    await this.#parts.server.post(url, body);
  }

  async abort(): Promise<void> {
    await this.#parts.server.post(`/session/${this.id}/abort`);
  }

  async close(): Promise<void> {
    this.turn = undefined;
    this.hub.hangUp(() => true);
    await this.tell({ kind: 'end' });
  }

  async #awaitWake(): Promise<void> {
    while (!this.#parts.isOneTurn) {
      const { wake } = (await this.hub.hold<typeof holdWaker>(WAKER, '/api/agent/wake', this.#origin)) ?? {};
      if (!wake) return;
      await this.#prompt(wake);
    }
  }

  async #awaitInterrupt(): Promise<void> {
    const answer = await this.hub.hold<typeof awaitInterrupt>(
      INTERRUPT,
      '/api/agent/interrupt',
      this.#origin,
    );
    if (answer?.interrupt) await this.abort();
  }

  /** Left out, the agent and the model would be the defaults, and a chat in Plan would start to build. */
  async #prompt(text: string, { noReply = false } = {}): Promise<void> {
    const { agent, model } = this.#lastPrompt ?? {};
    const parts = [{ type: 'text', text, synthetic: true }];
    const body = { agent, model, variant: model?.variant, noReply, parts };
    await this.#parts.server.post(`/session/${this.id}/${noReply ? 'message' : 'prompt_async'}`, body);
  }
}
