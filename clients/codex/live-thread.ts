import pLimit from 'p-limit';
import * as z from 'zod';
import type { Asked, Decision } from '../../core/requests/request.ts';
import { AppServer, type ServerMessage } from './app-server.ts';
import { ANSWER_ID, type AskingItem, askedBy, type Item, isFromPerson, item, messageFor } from './items.ts';
import { type FileChange, readPrompt } from './prompts.ts';

/** What the terminal sends when the person approves a plan there. */
const IMPLEMENT = 'Implement the plan.';

const status = z.object({ type: z.string() });
const turns = z.object({
  data: z.array(z.object({ id: z.string(), status: z.string(), items: z.array(item) })),
});
const thread = z.object({
  thread: z.object({ status, model: z.string().nullish(), parentThreadId: z.string().nullish() }),
});

/** The hub, as a thread needs it. */
export interface ThreadHost {
  /** The signal is aborted once Codex has settled the matter without us. */
  ask(
    asking: { key: string; asked: Asked; subagent?: boolean; inBackground?: boolean },
    signal: AbortSignal,
  ): Promise<Decision | undefined>;
  /** Queues a message from the person. A repeat of the id adds nothing. */
  send(id: string, text: string): Promise<unknown>;
  /** Runs `replace`, which ends the turn only to start another. */
  replaceTurn(replace: () => Promise<void>): Promise<void>;
  onError(error: unknown): void;
}

interface Open {
  /** For a prompt, the thread whose turn it stops. */
  source: { threadId: string } | AskingItem;
  over: AbortController;
}

/** A chat that runs in Codex's daemon, with its subagents, as a second client beside the terminal sees it. */
export class LiveThread {
  readonly #id: string;
  readonly #host: ThreadHost;
  readonly #server: AppServer;
  /** Some messages need a call before the next one can be understood. */
  readonly #inOrder = pLimit(1);
  /** By thread, whether it is this one or a subagent's. */
  readonly #ours = new Map<string, boolean>();
  readonly #subscribed = new Set<string>();
  /** The edits under way, by item. */
  readonly #changes = new Map<string, FileChange[]>();
  readonly #open = new Map<string, Open>();

  /** Nothing, unless a daemon runs for this `CODEX_HOME` and has the thread loaded. */
  static async join(folder: string, id: string, host: ThreadHost): Promise<LiveThread | undefined> {
    const server = await AppServer.connect(folder).catch(() => undefined);
    if (!server) return undefined;
    const live = new LiveThread(id, host, server);
    let isJoined = false;
    try {
      isJoined = await live.#inOrder(() => live.#catchUp());
      return isJoined ? live : undefined;
    } finally {
      if (!isJoined) server.close();
    }
  }

  private constructor(id: string, host: ThreadHost, server: AppServer) {
    this.#id = id;
    this.#host = host;
    this.#server = server;
    this.#ours.set(id, true);
    server.onMessage = (message) => void this.#inOrder(() => this.#receive(message)).catch(host.onError);
  }

  get closed(): Promise<void> {
    return this.#server.closed;
  }

  /** What is open stays so, for the next hub. */
  leave(): void {
    this.#server.close();
  }

  /** The chat has gone, and so has all that it asked. */
  withdraw(): void {
    this.#settle(() => true);
  }

  async startTurn(text: string, settings: object = {}): Promise<void> {
    await this.#server.call('turn/start', {
      threadId: this.#id,
      input: [{ type: 'text', text }],
      ...settings,
    });
  }

  /** False when no turn is running. */
  async interrupt(): Promise<boolean> {
    const threadId = this.#id;
    const page = await this.#server.call('thread/turns/list', { threadId, limit: 1, itemsView: 'notLoaded' });
    const [turn] = turns.parse(page).data;
    if (turn?.status !== 'inProgress') return false;
    await this.#server.call('turn/interrupt', { threadId, turnId: turn.id });
    return true;
  }

  async #catchUp(): Promise<boolean> {
    const listed = await this.#server.call('thread/loaded/list', {});
    const loaded = z.object({ data: z.array(z.string()) }).parse(listed).data;
    if (!loaded.includes(this.#id)) return false;
    for (const threadId of loaded) if (await this.#isOurs(threadId)) await this.#subscribe(threadId);
    return true;
  }

  async #read(threadId: string): Promise<z.infer<typeof thread>['thread']> {
    return thread.parse(await this.#server.call('thread/read', { threadId })).thread;
  }

  async #isOurs(threadId: string): Promise<boolean> {
    if (!this.#ours.has(threadId)) {
      // A short-lived thread, such as the one that names the chat, may be gone already.
      const parent = (await this.#read(threadId).catch(() => undefined))?.parentThreadId;
      this.#ours.set(threadId, !!parent && (await this.#isOurs(parent)));
    }
    return this.#ours.get(threadId) ?? false;
  }

  /** Codex answers with the last turn so far, and then sends its open prompts again. */
  async #subscribe(threadId: string): Promise<void> {
    if (this.#subscribed.has(threadId)) return;
    const page = { excludeTurns: true, initialTurnsPage: { limit: 1, itemsView: 'full' } };
    const resumed = thread
      .extend({ initialTurnsPage: turns })
      .parse(await this.#server.call('thread/resume', { threadId, ...page }));
    this.#subscribed.add(threadId);
    const items = resumed.initialTurnsPage.data[0]?.items ?? [];
    const lastWords = Math.max(0, items.findLastIndex(isFromPerson));
    for (const each of items.slice(lastWords)) this.#onItem(threadId, each);
    if (resumed.thread.status.type !== 'active') await this.#unsubscribe(threadId);
  }

  /** Between turns, since a subscriber would keep the thread and its MCP servers alive after the terminal has quit. */
  async #unsubscribe(threadId: string): Promise<void> {
    this.#subscribed.delete(threadId);
    this.#settle(({ source }) => 'threadId' in source && source.threadId === threadId);
    if (this.#subscribed.size === 0) this.#changes.clear();
    await this.#server.call('thread/unsubscribe', { threadId });
  }

  async #receive(message: ServerMessage): Promise<void> {
    const { id, method, params } = message;
    const { threadId } = params;
    if (typeof threadId !== 'string') return;
    if (method === 'thread/closed')
      return threadId === this.#id ? this.leave() : void this.#ours.delete(threadId);
    if (!(await this.#isOurs(threadId))) return;

    if (id !== undefined) this.#onPrompt(threadId, message);
    else if (method === 'serverRequest/resolved')
      this.#settle((_, key) => key === `${threadId} ${params.requestId}`);
    // Every client is told of this, subscribed or not.
    else if (method === 'thread/status/changed')
      await (status.parse(params.status).type === 'active'
        ? this.#subscribe(threadId)
        : this.#unsubscribe(threadId));
    else if (method === 'item/completed' || (method === 'item/started' && isEdit(params.item)))
      this.#onItem(threadId, item.parse(params.item));
  }

  #onPrompt(threadId: string, message: ServerMessage): void {
    const prompt = readPrompt(message, (itemId) => this.#changes.get(itemId));
    if (!prompt) return;
    const name = `${threadId} ${message.id}`;
    this.#hold(name, { threadId }, async (signal) => {
      // A daemon counts its requests from 0.
      const key = `${name} ${message.params.turnId}`;
      const subagent = threadId !== this.#id || undefined;
      const decision = await this.#host.ask({ key, asked: prompt.asked, subagent }, signal);
      if (!decision || !prompt.result || signal.aborted) return;
      if (decision.text) await this.#addReason(decision.text).catch(this.#host.onError);
      this.#server.respond(message.id, prompt.result(decision));
    });
  }

  /** A refusal has no place for one. A subagent takes no input, so its parent hears it. */
  async #addReason(text: string): Promise<void> {
    const items = [{ type: 'message', role: 'user', content: [{ type: 'input_text', text }] }];
    await this.#server.call('thread/inject_items', { threadId: this.#id, items });
  }

  #onItem(threadId: string, given: Item): void {
    if (given?.type === 'fileChange') {
      if (given.status === 'inProgress') this.#changes.set(given.id, given.changes);
      else this.#changes.delete(given.id);
    }
    if (threadId !== this.#id) return;
    if (isFromPerson(given)) this.#settle(({ source }) => 'type' in source);
    if (given?.type === 'plan')
      this.#settle(({ source }, key) => 'type' in source && source.type === 'plan' && key !== given.id);
    if (given?.type === 'plan' || given?.type === 'agentMessage')
      this.#hold(given.id, given, (signal) => this.#askInBackground(given, signal));
  }

  async #askInBackground(given: AskingItem, signal: AbortSignal): Promise<void> {
    const asked = askedBy(given);
    const decision = await this.#host.ask({ key: given.id, asked, inBackground: true }, signal);
    if (!decision || signal.aborted) return;
    if (given.type === 'plan' && decision.decision === 'allow') return this.#implementPlan();
    const text = messageFor(asked, decision);
    if (text) await this.#host.send(ANSWER_ID + given.id, text);
  }

  /** Only a new turn can leave Plan mode. */
  async #implementPlan(): Promise<void> {
    const { model } = await this.#read(this.#id);
    const { config } = z
      .object({ config: z.object({ model_reasoning_effort: z.string().nullish() }) })
      .parse(await this.#server.call('config/read', {}));
    const settings = { model, reasoning_effort: config.model_reasoning_effort, developer_instructions: null };
    await this.#host.replaceTurn(async () => {
      await this.interrupt();
      await this.startTurn(IMPLEMENT, { collaborationMode: { mode: 'default', settings } });
    });
  }

  #hold(key: string, source: Open['source'], work: (signal: AbortSignal) => Promise<void>): void {
    if (this.#open.has(key)) return;
    const over = new AbortController();
    this.#open.set(key, { source, over });
    work(over.signal).catch(this.#host.onError);
  }

  #settle(isOver: (open: Open, key: string) => boolean): void {
    for (const [key, open] of this.#open) {
      if (!isOver(open, key)) continue;
      this.#open.delete(key);
      open.over.abort();
    }
  }
}

const isEdit = (given: unknown): boolean => Object(given).type === 'fileChange';
