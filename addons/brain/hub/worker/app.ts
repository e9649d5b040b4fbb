import express, { type Express, type NextFunction, type Request, type Response } from 'express';
import { ApiError } from '../../../../core/errors.ts';
import { asApiError, Guard, sendJson } from '../../../../hub/http/api.ts';
import { JsonBody, readBody } from '../../../../hub/http/read-body.ts';
import type { Log } from '../../../../hub/log.ts';
import type { Brain } from './brain.ts';
import { sendError } from './reply.ts';

const MAX_BODY_BYTES = 10 * 1024 * 1024;
const MAX_BODY_VALUES = 500_000;
/** A request stays in memory while it waits for its turn, and until its agent has answered. */
const MAX_OPEN_BYTES = 4 * MAX_BODY_BYTES;

interface AppOptions {
  brain: Brain;
  apiKey: string;
  allowedOrigins: string[];
  log: Log;
}

/** Whoever gets in drives an agent, so every route is behind the hub's guard, with a key of its own. */
export function brainApp({ brain, apiKey, allowedOrigins, log }: AppOptions): Express {
  const keyPlace = 'the output of "pchat brain key", or CURSOR_PROXY_API_KEY';
  const guard = new Guard({ key: apiKey, keyPlace, requiresKey: () => true, now: Date.now });
  let openBytes = 0;
  const app = express().disable('x-powered-by');

  app.use((request, response, next) => {
    const { origin, 'access-control-request-headers': asked = '' } = request.headers;
    if (origin && allowedOrigins.some((listed) => listed.toLowerCase() === origin.toLowerCase())) {
      response.set({
        'access-control-allow-origin': origin,
        'access-control-allow-headers': asked,
        vary: 'origin',
      });
      request.headers.origin = undefined;
    }
    guard.checkSource(request);
    // A browser sends no key with its preflight.
    if (request.method === 'OPTIONS') return void response.status(204).end();
    guard.admit(request, 'key');
    next();
  });
  app.post('/v1/chat/completions', async (request, response) => {
    const body = new JsonBody({ maxValues: MAX_BODY_VALUES });
    const chat = await readBody(request, response, { hasKey: true, body, limit: MAX_BODY_BYTES });
    const { length } = body.bytes;
    if (openBytes + length > MAX_OPEN_BYTES)
      throw new ApiError(429, 'too_many_requests', {
        en: 'The open requests are over the limit of 40 MiB in all.',
        zh: '未完成的请求合计超过了 40 MiB 的上限。',
      });
    openBytes += length;
    await brain.complete(chat, request, response).finally(() => {
      openBytes -= length;
    });
  });
  app.get('/v1/models', async (_, response) => sendJson(response, 200, await brain.models()));
  app.get('/v1/health', async (_, response) => sendJson(response, 200, await brain.health()));
  app.use(({ method, path }) => {
    const routes = 'POST /v1/chat/completions, GET /v1/models and GET /v1/health';
    throw new ApiError(404, 'no_such_route', {
      en: `There is no ${method} ${path.slice(0, 200)}, only ${routes}.`,
      zh: `没有 ${method} ${path.slice(0, 200)} 这个接口，只有 ${routes}。`,
    });
  });
  app.use((error: unknown, _: Request, response: Response, _next: NextFunction) => {
    const apiError = asApiError(error);
    if (apiError.status >= 500) log.error('request failed', error);
    if (response.headersSent) response.destroy();
    else sendError(response, apiError);
  });
  return app;
}
