import { createInterface } from 'node:readline';

/** An MCP client that speaks raw JSON-RPC, so that a test decides exactly when it cancels, and what it ignores. */
export class Agent {
  child;
  /** The server's answer to `initialize`. */
  info;
  notifications = [];
  /** Results that arrived for a call after it was given up. A real client drops them. */
  ignored = [];
  answersPings = true;
  #pending = new Map();
  #nextId = 1;

  constructor(child) {
    this.child = child;
    createInterface({ input: child.stdout }).on('line', (line) => {
      const message = JSON.parse(line);
      if (this.answersPings && message.method === 'ping') this.#write({ id: message.id, result: {} });
      else if (!this.#settle(message)) (message.method ? this.notifications : this.ignored).push(message);
    });
    child.on('close', () => {
      for (const settle of this.#pending.values()) settle({ result: { content: [], died: true } });
    });
  }

  async initialize(name) {
    const clientInfo = { name, version: '1.0.0' };
    this.info = await this.request('initialize', {
      protocolVersion: '2025-11-25',
      capabilities: {},
      clientInfo,
    });
    this.notify('notifications/initialized');
  }

  notify(method, params) {
    this.#write({ method, params });
  }

  /** The promise also has the request's `id`. */
  request(method, params) {
    const id = this.#nextId++;
    this.#write({ id, method, params });
    const answer = new Promise((resolve, reject) => {
      this.#pending.set(id, ({ result, error }) =>
        error ? reject(Object.assign(new Error(), error)) : resolve(result),
      );
    });
    return Object.assign(answer, { id });
  }

  /**
   * Resolves to the tool's result, with its first block as `text`. The promise has `id`, `cancel()`, which tells the
   * server, and `abandon()`, which does not; after either it resolves to `{cancelled: true}`.
   */
  call(name, args = {}, meta = undefined) {
    const asked = this.request('tools/call', { name, arguments: args, _meta: meta });
    const abandon = () => this.#settle({ id: asked.id, result: { content: [], cancelled: true } });
    const cancel = () => {
      abandon();
      this.notify('notifications/cancelled', { requestId: asked.id });
    };
    const result = asked.then((answer) => ({ ...answer, text: answer.content[0]?.text ?? '' }));
    return Object.assign(result, { id: asked.id, cancel, abandon });
  }

  /** Starts a session and returns its token. */
  async select(cursorTitle = 'A chat', args = {}, meta = undefined) {
    const { text } = await this.call('select_conversation', { cursorTitle, ...args }, meta);
    const token = /^\[SESSION\] (ct_[0-9a-f]{8})/.exec(text)?.[1];
    if (!token) throw new Error(`No session: ${text}`);
    return token;
  }

  /** `report` is the prompt, or all the other arguments. */
  wait(token, report = {}, meta = undefined) {
    const args = typeof report === 'string' ? { prompt: report } : report;
    return this.call('wait_for_user_input', { 'pchat-token': token, ...args }, meta);
  }

  #write(message) {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }

  #settle(message) {
    this.#pending.get(message.id)?.(message);
    return this.#pending.delete(message.id);
  }
}

/** What follows a result's header: the message itself. */
export function bodyOf({ text }) {
  return text.slice(text.indexOf('\n\n') + 2);
}
