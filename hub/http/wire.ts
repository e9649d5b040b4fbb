import type { Response } from 'express';
import { ApiError } from '../../core/errors.ts';
import type { Log } from '../log.ts';

export function sendFailure(response: Response, error: unknown, log: Log): void {
  const { status, code, message } = asApiError(error);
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

export function asApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  const { status, message } = Object(error) as { status?: number } & Error;
  if (status && status < 500) return new ApiError(status, 'bad_request', message);
  return new ApiError(500, 'internal', 'The hub failed; its log has the place.');
}
