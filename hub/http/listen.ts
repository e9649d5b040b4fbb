import { once } from 'node:events';
import { createServer, get, IncomingMessage, type Server, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { Express } from 'express';
import { ApiError, codeOf } from '../../core/errors.ts';

const DEFAULT_PORT = 13458;
/** Tried in order, so that a moved hub lands on the same port each time and the browser stays signed in. */
const NEXT_PORTS = 10;

export function wantedPort({ PCHAT_PORT }: NodeJS.ProcessEnv): number {
  const text = PCHAT_PORT?.trim() || String(DEFAULT_PORT);
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new ApiError(400, 'invalid_port', {
    en: `PCHAT_PORT must be a number from 0 to 65535, not "${text}".`,
    zh: `PCHAT_PORT 必须是 0 到 65535 之间的数字，而不是“${text}”。`,
  });
}

/** Listens on loopback, at `wanted` or nearby. A port may be taken, or reserved by the system as Hyper-V does. */
export async function listenNear(server: Server, wanted: number): Promise<number> {
  const nearby = Array.from({ length: wanted === 0 ? 0 : NEXT_PORTS + 1 }, (_, step) => wanted + step);
  for (const port of nearby.filter((candidate) => candidate <= 65535)) {
    try {
      return await listen(server, port);
    } catch (error) {
      if (codeOf(error) !== 'EADDRINUSE' && codeOf(error) !== 'EACCES') throw error;
    }
  }
  return listen(server, 0);
}

export async function listen(server: Server, port: number): Promise<number> {
  await once(server.listen({ port, host: '127.0.0.1', backlog: 4096 }), 'listening');
  return (server.address() as AddressInfo).port;
}

/** Asks the holder of a port, with no credential, whether it is a persistent-chat 1.x hub. */
export async function isOldHub(port: number): Promise<boolean> {
  try {
    const signal = AbortSignal.timeout(500);
    const request = get({ host: '127.0.0.1', port, path: '/api/health', agent: false, signal });
    request.on('error', () => {});
    const [response] = await once(request, 'response');
    const { panelVersion } = (await json(response)) as { panelVersion?: unknown };
    return String(panelVersion).startsWith('1.');
  } catch {
    return false;
  }
}

/** Longer than our clients keep an idle connection. */
const KEEP_ALIVE_MS = 120_000;

/**
 * Express changes the prototype of each request and response, after which V8 builds hidden classes for every one
 * of them. This server makes them with the prototypes that express wants, so there is nothing to change.
 */
export function createAppServer(): { server: Server; mount(app: Express): void } {
  class Request extends IncomingMessage {}
  class Response extends ServerResponse<Request> {}
  const server = createServer({
    IncomingMessage: Request,
    ServerResponse: Response as typeof ServerResponse,
    keepAliveTimeout: KEEP_ALIVE_MS,
    noDelay: true,
  });
  return {
    server,
    mount(app) {
      app.request = Object.setPrototypeOf(Request.prototype, app.request);
      app.response = Object.setPrototypeOf(Response.prototype, app.response);
      server.on('request', app);
    },
  };
}
