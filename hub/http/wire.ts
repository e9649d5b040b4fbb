import express, { type Request, type Response } from 'express';
import type { Route } from '../../core/api/route.ts';
import { Refusal } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Log } from '../log.ts';
import { checkValueCount } from './value-count.ts';

export function sendFailure(response: Response, error: unknown, log: Log): void {
  const { status, code, message } = asRefusal(error);
  if (status >= 500 && status !== 503) log.error('request failed', error);
  if (response.headersSent) response.destroy();
  else sendJson(response, status, { ok: false, error: { code, message } });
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

function tooLarge(limit: number): Refusal {
  return new Refusal(
    413,
    'body_too_large',
    `The body is over this route's limit of ${limit / 1024 / 1024} MiB.`,
  );
}

type Reader = (request: Request, response: Response) => Promise<unknown>;

const boundedJson: typeof express.json = (options) =>
  express.json({ ...options, verify: (_, __, bytes) => checkValueCount(bytes) });

export function bodyReader(limit: number, parser = express.json): Reader {
  // Any content type, since `curl -d` calls its JSON a form.
  const parse = parser({ limit, type: () => true, strict: false });
  return (request, response) =>
    new Promise((resolve, reject) => {
      // The parser would refuse it only once it had read it all.
      const length = request.headers['content-length'];
      if (Number(length) > limit) throw tooLarge(limit);
      let received = 0;
      if (length === undefined) {
        request.on('data', (chunk: Buffer) => {
          received += chunk.length;
          if (received > limit) reject(tooLarge(limit));
        });
      }
      parse(request, response, (error: unknown) =>
        error ? reject(error) : resolve(request.body === undefined ? {} : request.body),
      );
    });
}

/** Reads a POST's JSON. A signed route gets its path's parameters and the very bytes that were signed. */
export function inputReader({ access, maxBodyBytes = LIMITS.bodyBytes }: Route): Reader {
  if (access !== 'signature') return bodyReader(maxBodyBytes, boundedJson);
  const readBytes = bodyReader(maxBodyBytes, express.raw);
  return async (request, response) => {
    await readBytes(request, response);
    return { ...request.params, body: request.body ?? new Uint8Array() };
  };
}

export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const { type, status, limit, message } = Object(error) as {
    type?: string;
    status?: number;
    limit: number;
  } & Error;
  if (type === 'entity.too.large') return tooLarge(limit);
  if (type === 'entity.parse.failed')
    return new Refusal(400, 'malformed_json', `The body is not valid JSON: ${message}`);
  if (status && status < 500) return new Refusal(status, 'bad_request', message);
  return new Refusal(500, 'internal', 'The hub failed; its log has the place.');
}
