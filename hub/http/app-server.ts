import { createServer, IncomingMessage, type Server, ServerResponse } from 'node:http';
import type { Express } from 'express';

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
