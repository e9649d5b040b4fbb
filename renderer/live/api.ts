import { encodeRequest, type InputOf, type OutputOf, type Route } from '../../core/api/route.ts';
import { issueTicket } from '../../core/api/sign-in.ts';
import { errorFromAnswer } from '../../core/errors.ts';
import { stored } from './stored.ts';

/** Reached through a phone's tunnel, where only the routes of hub/devices/port.ts work. The hub's own port has no HTTPS. */
export const isDevice = location.protocol === 'https:';

export const storedKey = stored<string>('key');

/** Nothing answered, or the connection broke. The request may or may not have been carried out. */
export class Unreachable extends Error {}

/** Calls a route whose answer is a stream or a file. Throws an `ApiError` or `Unreachable`. */
export async function open<R extends Route>(route: R, input: InputOf<R>, signal?: AbortSignal) {
  const { url, body } = encodeRequest(route, input);
  const headers = { ...authorizationOf(storedKey.read() ?? ''), 'content-type': 'application/json' };
  // So that what is saved as the page closes still arrives. Browsers allow it only for small bodies.
  const keepalive = document.hidden && !!body && body.length < 1000;
  const response = await fetch(url, {
    method: route.method,
    headers,
    body,
    signal,
    keepalive,
    cache: 'no-store',
  }).catch(unreachable);
  if (response.ok) return response;
  throw errorFromAnswer(response.status, await response.json().catch(unreachable));
}

export async function call<R extends Route>(
  route: R,
  input: InputOf<R>,
  signal?: AbortSignal,
): Promise<OutputOf<R>> {
  return (await open(route, input, signal)).json().catch(unreachable);
}

/** Undefined if the hub does not accept `key`. */
export async function ticketFor(key: string): Promise<string | undefined> {
  const request = { method: issueTicket.method, headers: authorizationOf(key), body: '{}' };
  const answer = await fetch(issueTicket.path, request).then((response) => response.json(), unreachable);
  return answer.ticket;
}

function authorizationOf(key: string): { authorization: string } {
  return { authorization: `Bearer ${encodeURIComponent(key)}` };
}

function unreachable(cause: unknown): never {
  throw new Unreachable('The hub is not reachable.', { cause });
}
