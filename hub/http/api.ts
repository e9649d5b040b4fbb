import express, { type Express, type NextFunction, type Request, type Response } from 'express';
import { parseInput } from '../../core/api/parse.ts';
import type { OutputOf, ParsedInputOf, Route } from '../../core/api/route.ts';
import { ApiError, codeOf } from '../../core/errors.ts';
import type { Log } from '../log.ts';
import type { Guard } from './guard.ts';
import { readInput } from './read-body.ts';

const SECURITY_HEADERS = new Map([
  [
    'content-security-policy',
    "default-src 'self'; img-src 'self' blob: data:; style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  ],
  ['x-content-type-options', 'nosniff'],
  ['referrer-policy', 'no-referrer'],
  ['cross-origin-resource-policy', 'same-origin'],
]);

interface Exchange {
  /** The caller has the key, and so speaks as the person. */
  hasKey: boolean;
  request: Request;
  /** A handler that streams writes to this itself. */
  response: Response;
}

type Handler<R extends Route> = (
  input: ParsedInputOf<R>,
  exchange: Exchange,
) => OutputOf<R> | Promise<OutputOf<R>>;

interface ApiOptions {
  guard: Guard;
  log: Log;
  panelFolder: string;
  knowsToken(token: string): boolean;
  /** Resolves when all changes so far are on disk. */
  saved(): Promise<void>;
}

/** The express app. `serve` is the only way to add a route, so none can escape the guard. */
export class Api {
  readonly app: Express = express();
  readonly routes: Route[] = [];
  readonly #router = express.Router();
  readonly #options: ApiOptions;

  constructor(options: ApiOptions) {
    this.#options = options;
    const { guard, panelFolder } = options;
    this.app.disable('x-powered-by');
    this.app.use((request, response, next) => {
      response.setHeaders(SECURITY_HEADERS);
      guard.checkSource(request);
      next();
    });
    this.app.use(this.#router);
    this.app.use(express.static(panelFolder));
    this.app.use((request) => {
      guard.admit(request, /^\/api\b/i.test(request.path) ? 'key' : 'open');
      throw new ApiError(404, 'no_such_route', {
        en: `There is no ${request.method} ${request.path.slice(0, 200)}.`,
        zh: `没有 ${request.method} ${request.path.slice(0, 200)} 这个接口。`,
      });
    });
    this.app.use((error: unknown, _: Request, response: Response, _next: NextFunction) =>
      sendFailure(response, error, options.log),
    );
  }

  /** A POST is answered only once the changes that its handler made last are on disk. */
  serve<R extends Route>(route: R, handler: Handler<R>): void {
    const { guard, knowsToken, saved } = this.#options;
    this.routes.push(route);
    this.#router[route.method === 'GET' ? 'get' : 'post'](route.path, async (request, response) => {
      const hasKey = guard.admit(request, route.access);
      const byTokenAlone = !hasKey && route.access === 'token';
      const caller = { hasKey, knowsToken: byTokenAlone ? knowsToken : undefined };
      try {
        const given =
          route.method === 'GET' ? request.query : await readInput(route, request, response, caller);
        if (byTokenAlone) guard.checkLockout();
        const pending = handler(parseInput(route.input, given) as ParsedInputOf<R>, {
          hasKey,
          request,
          response,
        });
        // An async handler awaits `saved` itself, straight after its change: later ones are not its concern.
        if (!(pending instanceof Promise) && route.method === 'POST') await saved();
        const output = await pending;
        if (!response.headersSent) sendJson(response, 200, { ok: true, ...output });
      } catch (error) {
        if (byTokenAlone && codeOf(error) === 'token_unknown') guard.noteUnknownToken();
        throw error;
      }
    });
  }
}

/** Aborts when the caller goes away before the answer is complete. */
export function callerGone(response: Response): AbortSignal {
  const controller = new AbortController();
  if (response.destroyed) controller.abort();
  else response.once('close', () => response.writableFinished || controller.abort());
  return controller.signal;
}

export function sendFailure(response: Response, error: unknown, log: Log): void {
  const { status, code, message, words, problems } = asApiError(error);
  if (status >= 500 && status !== 503) log.error('request failed', error);
  if (response.headersSent) response.destroy();
  else sendJson(response, status, { ok: false, error: { code, message }, words, problems });
}

export function sendJson(response: Response, status: number, body: object): void {
  const text = JSON.stringify(body);
  response.writeHead(status, {
    'content-type': 'application/json; charset=utf-8',
    'content-length': Buffer.byteLength(text),
    'cache-control': 'no-store',
  });
  response.end(text);
}

export function asApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  const { status, message } = Object(error) as { status?: number } & Error;
  if (status && status < 500)
    return new ApiError(status, 'bad_request', { en: message, zh: `请求有误：${message}` });
  return new ApiError(500, 'internal', {
    en: 'The hub failed; its log has the place.',
    zh: 'Hub 出错了，详情见日志。',
  });
}
