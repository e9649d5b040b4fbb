import { Agent, type IncomingMessage, request } from 'node:http';
import type { Duplex } from 'node:stream';
import { encodeRequest, type InputOf, type OutputOf, type Route } from '../core/api/route.ts';
import { errorFromAnswer, messageOf } from '../core/errors.ts';
import { type HubAddress, readHubAddress } from './hub-address.ts';
import { openProvenSocket } from './proven-socket.ts';

/** Nothing answered, or the connection broke. The request may or may not have been carried out. */
export class HubUnreachable extends Error {}

/** Enough of a route to call it. A program that must start fast names one without loading its schema. */
type Target<R extends Route> = Pick<R, 'method' | 'path'> & Partial<R>;

class ProvenAgent extends Agent {
  readonly address: HubAddress;

  constructor(address: HubAddress) {
    // Idle connections close here before the hub closes them, so none is reused as it dies.
    super({ keepAlive: true, maxFreeSockets: 8, timeout: 60_000 });
    this.address = address;
  }

  override createConnection(_: unknown, done: (error: Error | null, socket: Duplex) => void): undefined {
    openProvenSocket(this.address).then(
      (socket) => done(null, socket.setKeepAlive(true, 60_000)),
      (error: Error) => done(error, undefined as never),
    );
  }
}

/**
 * Calls the hub of one home with its key, and finds it again when it moves. It uses `node:http`, which
 * ignores proxy variables and loads far faster than `fetch`.
 */
export class HubClient {
  readonly env: NodeJS.ProcessEnv;
  #agent: ProvenAgent | undefined;

  constructor(env: NodeJS.ProcessEnv = process.env) {
    this.env = env;
  }

  /** Throws an `ApiError` when the hub says no, and `HubUnreachable` when it says nothing. */
  async call<R extends Route>(
    route: Target<R>,
    input: InputOf<R>,
    signal?: AbortSignal,
  ): Promise<OutputOf<R>> {
    return (await readJson(await this.open(route, input, signal))) as OutputOf<R>;
  }

  /** Like `call`, for a route whose answer is a stream. */
  async open<R extends Route>(
    route: Target<R>,
    input: InputOf<R>,
    signal?: AbortSignal,
  ): Promise<IncomingMessage> {
    return accepted(await this.#send(route.method, encodeRequest(route, input), signal));
  }

  /** Like `call`, for JSON that is too large to be made into one string. */
  async post<R extends Route>(route: Target<R>, body: Buffer): Promise<OutputOf<R>> {
    const response = await this.#send('POST', { url: route.path, body });
    return (await readJson(await accepted(response))) as OutputOf<R>;
  }

  close(): void {
    this.#agent?.destroy();
    this.#agent = undefined;
  }

  #send(method: string, { url, body }: { url: string; body?: string | Buffer }, signal?: AbortSignal) {
    return new Promise<IncomingMessage>((resolve, reject) => {
      const agent = this.#connect();
      const headers = { authorization: `Bearer ${agent.address.key}`, 'content-type': 'application/json' };
      request(agent.address.url + url, { method, agent, headers, signal }, resolve)
        .on('error', (error) => {
          if (!signal?.aborted && this.#agent === agent) this.#agent = undefined;
          reject(new HubUnreachable(`The hub is not reachable: ${messageOf(error)}`));
        })
        .end(body);
    });
  }

  #connect(): ProvenAgent {
    if (this.#agent) return this.#agent;
    const address = readHubAddress(this.env);
    if (!address) throw new HubUnreachable('The hub is not running.');
    if (!address.url.startsWith('http://') || !URL.canParse(address.url)) {
      throw new HubUnreachable(`The hub's address must look like http://127.0.0.1:13458, not ${address.url}`);
    }
    this.#agent = new ProvenAgent(address);
    return this.#agent;
  }
}

async function accepted(response: IncomingMessage): Promise<IncomingMessage> {
  if (response.statusCode === 200) return response;
  throw errorFromAnswer(response.statusCode ?? 500, await readJson(response));
}

function readJson(response: IncomingMessage): Promise<unknown> {
  return new Promise<string>((resolve, reject) => {
    let text = '';
    response.setEncoding('utf8');
    response.on('data', (chunk: string) => {
      text += chunk;
    });
    response.on('end', () => resolve(text));
    response.on('error', () => reject(new HubUnreachable('The hub went away while it was answering.')));
  }).then((text): unknown => JSON.parse(text));
}
