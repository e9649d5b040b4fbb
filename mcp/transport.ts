import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import {
  isInitializeRequest,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import { clientByMcpName } from '../clients/clients.ts';
import { HOOK_TOOL } from '../clients/names.ts';
import { LIMITS } from '../core/limits.ts';
import type { Receipt } from '../core/session/receipts.ts';
import { limitLines } from './line-limit.ts';

const MAX_TRACKED = 2000;
const PING_PREFIX = 'ahead-of-';
const MAX_CROSSINGS_IN_A_ROW = 5;

/** A hook holds all that a tool was given, such as a whole file. */
const HOOK_BYTES = 64 * 1024 * 1024;

const maxBytesOf = (start: string): number =>
  start.includes(`"${HOOK_TOOL}"`) ? HOOK_BYTES : LIMITS.bodyBytes;

export type OnOutcome = (outcome: Receipt['outcome']) => void;

function refuseTooLarge(id: RequestId, bytes: number): void {
  const text = `[TEXT_TOO_LARGE] The call has ${bytes} bytes, and a report or other text may have at most 1 MiB. Nothing was kept: call again with less.`;
  const result = { isError: true, content: [{ type: 'text', text }] };
  process.stdout.write(serializeMessage({ jsonrpc: '2.0', id, result }));
}

/** Tells what the SDK does not: whether a result was written, and whether a cancel crossed it on the way. */
export class TrackingTransport extends StdioServerTransport {
  readonly #tracked = new Map<string, { onOutcome: OnOutcome; written?: boolean }>();
  /**
   * The client cancels even a call that has succeeded. So a ping goes just ahead of the result, and only a
   * cancel that comes before the answer to it has crossed the result.
   */
  #cancelsAfterReply = false;
  /** Cancels that came before the answer to their ping, since the last answer that came first. */
  #crossingsInARow = 0;
  #answersPings = false;

  constructor() {
    super(process.stdin.pipe(limitLines(maxBytesOf, refuseTooLarge)), process.stdout, {
      maxBufferSize: HOOK_BYTES,
    });
  }

  track(id: RequestId, onOutcome: OnOutcome): void {
    this.#tracked.set(String(id), { onOutcome });
    const [oldest = ''] = this.#tracked.keys();
    if (this.#tracked.size > MAX_TRACKED) this.#tracked.delete(oldest);
  }

  override start(): Promise<void> {
    const deliver = this.onmessage;
    this.onmessage = (message) => {
      if ('method' in message) {
        if (message.method === 'notifications/cancelled') this.#noteCancel(message.params?.requestId);
        else if (message.method === 'initialize' && 'id' in message) this.#meet(message);
      } else if (String(message.id).startsWith(PING_PREFIX)) {
        this.#answersPings = true;
        if (this.#tracked.delete(String(message.id).slice(PING_PREFIX.length))) this.#crossingsInARow = 0;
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
    const ping =
      call && this.#cancelsAfterReply
        ? serializeMessage({ jsonrpc: '2.0', id: PING_PREFIX + id, method: 'ping' })
        : '';
    return new Promise((resolve) => {
      process.stdout.write(ping + serializeMessage(message), (error) => {
        call?.onOutcome(error ? 'unwritten' : 'written');
        resolve();
      });
    });
  }

  #meet(request: JSONRPCRequest): void {
    if (!isInitializeRequest(request)) return;
    this.#cancelsAfterReply = clientByMcpName(request.params.clientInfo.name).mcp.cancelsAfterReply ?? false;
    // The ping ahead of this result shows whether it answers any, before a message can depend on that.
    if (this.#cancelsAfterReply) this.track(request.id, () => {});
  }

  #noteCancel(id: unknown): void {
    const call = typeof id === 'object' ? undefined : this.#tracked.get(String(id));
    if (!call?.written) {
      call?.onOutcome('unwritten');
      return;
    }
    this.#tracked.delete(String(id));
    // A client that answers pings late, or never, must not get each message for ever.
    const believed = this.#answersPings ? MAX_CROSSINGS_IN_A_ROW : 0;
    if (!this.#cancelsAfterReply || ++this.#crossingsInARow <= believed) call.onOutcome('cancelled');
  }
}
