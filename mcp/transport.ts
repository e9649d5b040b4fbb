import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { JSONRPCMessage, RequestId } from '@modelcontextprotocol/sdk/types.js';
import type { Receipt } from '../core/session/receipts.ts';

const MAX_TRACKED = 2000;
const PING_PREFIX = 'ahead-of-';

type Fate = Receipt['outcome'];

export interface Tracker {
  onFate(fate: Fate): void;
  /**
   * The client cancels even a call that has succeeded. So a ping goes just ahead of the result, and only a
   * cancel that comes before the answer to it has crossed the result.
   */
  cancelsAfterReply?: boolean;
}

/** Tells what the SDK does not: whether a result was written, and whether a cancel crossed it on the way. */
export class TrackingTransport extends StdioServerTransport {
  readonly #tracked = new Map<string, Tracker & { written?: boolean }>();
  #pings = 0;
  #answersPings = false;

  track(id: RequestId, tracker: Tracker): void {
    this.#tracked.set(String(id), { ...tracker });
    const [oldest = ''] = this.#tracked.keys();
    if (this.#tracked.size > MAX_TRACKED) this.#tracked.delete(oldest);
  }

  override start(): Promise<void> {
    const deliver = this.onmessage;
    this.onmessage = (message) => {
      if ('method' in message) {
        if (message.method === 'notifications/cancelled') this.#noteCancel(message.params?.requestId);
      } else if (String(message.id).startsWith(PING_PREFIX)) {
        this.#answersPings = true;
        this.#tracked.delete(String(message.id).slice(PING_PREFIX.length));
        return;
      }
      deliver?.(message);
    };
    return super.start();
  }

  override send(message: JSONRPCMessage): Promise<void> {
    const id = 'result' in message ? String(message.id) : undefined;
    const call = id === undefined ? undefined : this.#tracked.get(id);
    if (call) call.written = true;
    const ping = call?.cancelsAfterReply
      ? serializeMessage({ jsonrpc: '2.0', id: PING_PREFIX + id, method: 'ping' })
      : '';
    if (ping) this.#pings += 1;
    return new Promise((resolve) => {
      process.stdout.write(ping + serializeMessage(message), (error) => {
        call?.onFate(error ? 'unwritten' : 'written');
        resolve();
      });
    });
  }

  #noteCancel(id: unknown): void {
    const call = typeof id === 'object' ? undefined : this.#tracked.get(String(id));
    if (!call) return;
    // A client that answers no ping is doubted once, or it would get each message for ever.
    const hasCrossed = !call.cancelsAfterReply || this.#answersPings || this.#pings === 1;
    if (!call.written) call.onFate('unwritten');
    else if (hasCrossed) call.onFate('cancelled');
  }
}
