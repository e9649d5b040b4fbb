import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import express, { type NextFunction, type Request, type Response } from 'express';
import { parseInput } from '../../core/api/parse.ts';
import type { Access, OutputOf, ParsedInputOf, Route } from '../../core/api/route.ts';
import { ApiError, codeOf } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Log } from '../log.ts';
import type { Store } from '../store/store.ts';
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
  /** A signal that aborts when the caller goes away before the answer is complete. */
  callerGone(): AbortSignal;
}

type Handler<R extends Route> = (
  input: ParsedInputOf<R>,
  exchange: Exchange,
) => OutputOf<R> | Promise<OutputOf<R>>;

/** Decides who gets in at one port. Where no token is a credential, there are no guesses to count. */
export type PortGuard = Pick<Guard, 'checkSource' | 'admit'> &
  Partial<Pick<Guard, 'checkLockout' | 'noteUnknownToken'>>;

interface ApiOptions {
  guard: PortGuard;
  log: Log;
  panelFolder: string;
  knowsToken(token: string): boolean;
  store: Store;
}

export type Api = ReturnType<typeof createApi>;

/** The express app. `serve` is the only way to add a route, so none can escape the guard. */
export function createApi({ guard, log, panelFolder, knowsToken, store }: ApiOptions) {
  const app = express().disable('x-powered-by');
  const router = express.Router();
  const routes: Route[] = [];
  const handlers = new Map<Route, unknown>();
  app.use((request, response, next) => {
    response.setHeaders(SECURITY_HEADERS);
    guard.checkSource(request);
    next();
  });
  // An asset's name holds a hash of its content.
  app.use('/assets', express.static(join(panelFolder, 'assets'), { immutable: true, maxAge: '1y' }));
  app.use(router, express.static(panelFolder));
  app.use((request) => {
    guard.admit(request, /^\/api\b/i.test(request.path) ? 'key' : 'open');
    throw new ApiError(404, 'no_such_route', {
      en: `There is no ${request.method} ${request.path.slice(0, 200)}.`,
      zh: `没有 ${request.method} ${request.path.slice(0, 200)} 这个接口。`,
    });
  });
  app.use((error: unknown, _: Request, response: Response, _next: NextFunction) =>
    sendFailure(response, error, log),
  );

  /** A POST is answered only once the changes that its handler made last are on disk. */
  function serve<R extends Route>(route: R, handler: Handler<R>): void {
    routes.push(route);
    handlers.set(route, handler);
    router[route.method === 'GET' ? 'get' : 'post'](route.path, async (request, response) => {
      const hasKey = guard.admit(request, route.access);
      const byTokenAlone = !hasKey && route.access === 'token';
      const caller = { hasKey, knowsToken: byTokenAlone ? knowsToken : undefined };
      try {
        const given =
          route.method === 'GET' ? request.query : await readInput(route, request, response, caller);
        if (byTokenAlone) guard.checkLockout?.();
        const input = parseInput(route.input, given) as ParsedInputOf<R>;
        const pending = handler(input, { hasKey, request, response, callerGone: () => callerGone(response) });
        // An async handler awaits `store.saved()` itself, straight after its change: later ones are not its concern.
        if (!(pending instanceof Promise) && route.method === 'POST') await store.saved();
        const output = await pending;
        if (!response.headersSent) sendJson(response, 200, { ok: true, ...output });
      } catch (error) {
        if (byTokenAlone && codeOf(error) === 'token_unknown') guard.noteUnknownToken?.();
        throw error;
      }
    });
  }

  /** For another port that serves the same route. */
  const handlerOf = <R extends Route>(route: R) => handlers.get(route) as Handler<R>;

  return { app, routes, serve, handlerOf };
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

const LOOPBACK_HOST = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d{1,5})?$/i;
const MINUTE_MS = 60_000;

interface GuardOptions {
  key: string;
  /** Where a caller who lacks the key can find it. */
  keyPlace: string;
  requiresKey(): boolean;
  /** A browser that has signed in has a key of its own. */
  isSignedIn?(request: Request): boolean;
  now(): number;
}

export function bearerOf({ headers }: IncomingMessage): string {
  return headers.authorization?.replace(/^bearer +/i, '') ?? '';
}

/** Refuses what another web page has sent. */
export function checkOrigin({ headers, url = '' }: IncomingMessage, ownOrigin: string): void {
  if (headers.origin !== undefined && headers.origin.toLowerCase() !== ownOrigin) {
    throw new ApiError(403, 'foreign_origin', {
      en: 'Requests from another Origin are refused.',
      zh: '不接受来自其他 Origin 的请求。',
    });
  }
  // A page on another port of localhost is "same-site", and no more welcome.
  if (/-site$/.test(headers['sec-fetch-site'] ?? '') && /^\/api\b/i.test(url)) {
    throw new ApiError(403, 'cross_site', {
      en: 'Cross-site requests are refused.',
      zh: '不接受跨站请求。',
    });
  }
}

/** Loopback is not trust: any web page can send requests here, and so can other accounts. */
export class Guard {
  readonly #options: GuardOptions;
  readonly #key: Buffer;
  #misses: number[] = [];
  #lockedAt = Number.NEGATIVE_INFINITY;

  constructor(options: GuardOptions) {
    this.#options = options;
    this.#key = Buffer.from(options.key);
  }

  /** For every request. The port is not checked, since an SSH forward changes it. */
  checkSource(request: IncomingMessage): void {
    const { host = '' } = request.headers;
    if (!LOOPBACK_HOST.test(host)) {
      throw new ApiError(403, 'foreign_host', {
        en: 'The Host header must be localhost, 127.0.0.1 or [::1].',
        zh: 'Host 请求头必须是 localhost、127.0.0.1 或 [::1]。',
      });
    }
    checkOrigin(request, `http://${host.toLowerCase()}`);
  }

  /** Refuses a caller who may not use a route with this access, and tells whether they have the key. */
  admit(request: Request, access: Access): boolean {
    const given = Buffer.from(bearerOf(request));
    if (given.length === this.#key.length && timingSafeEqual(given, this.#key)) return true;
    if (given.length > 0 && this.#options.isSignedIn?.(request)) return true;
    if (access === 'open' || access === 'signature') return false;
    if (access === 'key' || this.#options.requiresKey()) {
      const problem = given.length > 0 ? 'That key is wrong' : 'This route needs the key';
      throw new ApiError(401, 'key_required', {
        en: `${problem}. Send "Authorization: Bearer KEY"; the key is in ${this.#options.keyPlace}.`,
        zh: `${given.length > 0 ? '密钥不正确' : '这个接口需要密钥'}。请发送“Authorization: Bearer KEY”，密钥在 ${this.#options.keyPlace}。`,
      });
    }
    this.checkLockout();
    return false;
  }

  /** Asked again once a body has arrived, or many slow requests could all pass before the first miss. */
  checkLockout(): void {
    if (Math.abs(this.#options.now() - this.#lockedAt) >= MINUTE_MS) return;
    throw new ApiError(429, 'too_many_unknown_tokens', {
      en: `${LIMITS.unknownTokensPerMinute} unknown tokens came within a minute. Wait a minute, or send the key.`,
      zh: `一分钟内出现了 ${LIMITS.unknownTokensPerMinute} 个未知 token。请等一分钟，或带上密钥。`,
    });
  }

  noteUnknownToken(): void {
    const now = this.#options.now();
    this.#misses = [...this.#misses.filter((at) => Math.abs(now - at) < MINUTE_MS), now];
    if (this.#misses.length < LIMITS.unknownTokensPerMinute) return;
    this.#misses = [];
    this.#lockedAt = now;
  }
}

function callerGone(response: Response): AbortSignal {
  const controller = new AbortController();
  if (response.destroyed) controller.abort();
  else response.once('close', () => response.writableFinished || controller.abort());
  return controller.signal;
}
