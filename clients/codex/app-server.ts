// Codex's terminal UI is one client of a daemon, and the hub can be a second: JSON-RPC on a WebSocket on a Unix socket.
import { once } from 'node:events';
import { realpath } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import * as z from 'zod';
import { parseOrUndefined } from '../../core/json.ts';
import { VERSION } from '../../core/version.ts';
import { SERVER_NAME } from '../names.ts';

const CALL_MS = 15_000;

/** One for each few words that the model writes, or as large as all of a turn's edits. */
const UNWANTED = [
  'item/agentMessage/delta',
  'item/commandExecution/outputDelta',
  'item/plan/delta',
  'item/reasoning/summaryTextDelta',
  'item/reasoning/textDelta',
  'turn/diff/updated',
];

const message = z.object({
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string().optional(),
  params: z.record(z.string(), z.unknown()).catch({}),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
});
type Message = z.infer<typeof message>;

/** A notification or, with an `id`, a request. Every client of the thread gets it, and the first answer counts. */
export type ServerMessage = Pick<Message, 'id' | 'params'> & { method: string };

export class AppServer {
  onMessage?: (message: ServerMessage) => void;
  readonly closed: Promise<void>;
  readonly #socket: WebSocket;
  readonly #calls = new Map<Message['id'], (answer: Message) => void>();
  #lastId = 0;

  /** Rejects when no daemon runs for this `CODEX_HOME`. */
  static async connect(folder: string): Promise<AppServer> {
    // A link, whose own path may be longer than a socket's can be.
    const path = await realpath(join(folder, 'app-server-control', 'app-server-control.sock'));
    const socket = new WebSocket('ws://localhost', {
      createConnection: () => connect(path),
      handshakeTimeout: CALL_MS,
      // Joining a thread brings all of its turn, which may be a night long.
      maxPayload: 0,
      perMessageDeflate: false,
    });
    const server = new AppServer(socket);
    try {
      await once(socket, 'open');
      await server.call('initialize', {
        clientInfo: { name: SERVER_NAME, version: VERSION },
        capabilities: { experimentalApi: true, optOutNotificationMethods: UNWANTED },
      });
    } catch (error) {
      server.close();
      throw error;
    }
    server.#send({ method: 'initialized' });
    return server;
  }

  private constructor(socket: WebSocket) {
    this.#socket = socket;
    socket.on('error', () => {}); // A `close` follows.
    socket.on('message', (frame) => {
      const { data } = message.safeParse(parseOrUndefined(String(frame)));
      if (data?.method) this.onMessage?.({ ...data, method: data.method });
      else if (data) this.#calls.get(data.id)?.(data);
    });
    this.closed = new Promise((resolve) => {
      socket.on('close', () => {
        for (const settle of this.#calls.values()) settle(failure('the connection is closed'));
        resolve();
      });
    });
  }

  call(method: string, params: object): Promise<unknown> {
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      const settle = ({ result, error }: Message): void => {
        clearTimeout(timer);
        this.#calls.delete(id);
        if (error) reject(new Error(`Codex's ${method} failed: ${error.message}`));
        else resolve(result);
      };
      const timer = setTimeout(() => settle(failure('no answer came')), CALL_MS);
      this.#calls.set(id, settle);
      this.#send({ id, method, params }, (error) => error && settle(failure(error.message)));
    });
  }

  respond(id: Message['id'], result: object): void {
    this.#send({ id, result });
  }

  /** Whatever is unanswered stays open for the other clients. */
  close(): void {
    this.#socket.terminate();
  }

  #send(body: object, onSent?: (error?: Error) => void): void {
    this.#socket.send(JSON.stringify(body), onSent);
  }
}

const failure = (reason: string): Message => ({ params: {}, error: { message: reason } });
