// What Slack and Feishu have in common: events are pushed down a socket, and each must be acknowledged in time.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { type WebSocket, WebSocketServer } from 'ws';
import { Phone } from './phone.ts';

const ACK_MS = 3000;

interface Event {
  /** A press is sent once, and only while there is a connection. */
  isPress: boolean;
  payload: object;
  /** Makes the same press anew. */
  again?(): object;
}

export interface Answer {
  status?: number;
  headers?: object;
  body: object | Buffer;
}

export abstract class SocketPhone extends Phone {
  url = '';
  /** Whether the person, on seeing that a press has failed, makes it again once there is a connection. */
  pressesAgain = true;
  /** Seconds: the next message that the bot sends gets a 429. */
  rateLimit = 0;
  /** Calls that came before a 429's time was up. */
  tooEarly = 0;
  /** The bodies of what the bot has sent, as they came. */
  raw = [];
  #limitedUntil = 0;
  #pending = new Map<string, Event & { timer?: NodeJS.Timeout; isSent?: boolean }>();
  #past: Event[] = [];
  #count = 0;
  #greeted = new WeakSet<WebSocket>();
  #server = createServer(
    (request, response) => void this.#serve(request, response).catch(() => response.destroy()),
  );
  #sockets = new WebSocketServer({ server: this.#server });

  /** May throw an `Answer`. */
  protected abstract answer(request, body: string): Answer | Promise<Answer>;
  protected abstract frameOf(id: string, event: Event): string | Uint8Array;
  /** Gives the id of the event that it acknowledges, if any. */
  protected abstract read(frame: Buffer, socket: WebSocket): string | undefined;
  /** Events follow once it is over. */
  protected abstract greet(socket: WebSocket): unknown;
  /** Replaces the secret that the connection is made with. */
  abstract revoke(): void;

  async start(): Promise<this> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    this.#sockets.on('connection', async (socket) => {
      socket.on('error', () => {}).on('close', () => this.changed());
      socket.on('message', (frame: Buffer) => this.#forget(this.read(frame, socket)));
      await this.greet(socket);
      this.#greeted.add(socket);
      for (const id of this.#pending.keys()) this.#push(id);
      this.changed();
    });
    return this;
  }

  close(): void {
    this.giveUp();
    this.dropConnections();
    this.#server.close();
  }

  get unacknowledged(): number {
    return this.#pending.size;
  }

  get connections(): number {
    return this.#sockets.clients.size;
  }

  repeat(count: number): void {
    for (const event of this.#past.slice(-count)) if (!event.isPress) this.#queue(event);
  }

  dropConnections(): void {
    for (const socket of this.#sockets.clients) socket.terminate();
    this.#server.closeAllConnections();
  }

  /** As after the service's last repeat. */
  giveUp(): void {
    for (const id of this.#pending.keys()) this.#forget(id);
  }

  protected addMessage(payload: object): void {
    this.#past.push({ isPress: false, payload });
    this.#queue({ isPress: false, payload });
  }

  protected addPress(again: () => object): void {
    if (this.pressesAgain || this.connections > 0) this.#queue({ isPress: true, payload: again(), again });
  }

  protected get unacknowledgedPresses() {
    return [...this.#pending.values()].filter(({ isPress }) => isPress).map(({ payload }) => payload);
  }

  /** Gives a 429's seconds, if this message is to get one. */
  protected limited(): number {
    if (Date.now() < this.#limitedUntil) this.tooEarly++;
    const seconds = this.rateLimit;
    this.rateLimit = 0;
    if (seconds) this.#limitedUntil = Date.now() + seconds * 1000 - 10;
    return seconds;
  }

  #queue(event: Event): void {
    const id = `event-${this.#count++}`;
    this.#pending.set(id, { ...event });
    this.#push(id);
  }

  /** To one connection only: the newest. */
  #push(id: string): void {
    const event = this.#pending.get(id);
    const socket = [...this.#sockets.clients].findLast((each) => this.#greeted.has(each));
    clearTimeout(event.timer);
    if (!socket) return;
    const hasFailed = event.isPress && event.isSent;
    if (hasFailed && !this.pressesAgain) {
      this.#forget(id);
      return;
    }
    if (hasFailed) event.payload = event.again();
    socket.send(this.frameOf(id, event));
    event.isSent = true;
    event.timer = setTimeout(() => this.#push(id), ACK_MS);
  }

  #forget(id: string | undefined): void {
    clearTimeout(this.#pending.get(id)?.timer);
    this.#pending.delete(id);
    this.changed();
  }

  async #serve(request, response): Promise<void> {
    const asked = await text(request);
    const answering = (async () => this.answer(request, asked))();
    const { status = 200, headers, body } = await answering.catch((refusal) => refusal);
    this.changed();
    response.writeHead(status, { ...headers }).end(Buffer.isBuffer(body) ? body : JSON.stringify(body));
  }
}
