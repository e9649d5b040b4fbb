// How hooks and plugins call the hub. The request is written out, as `node:http` adds a fifth of Node's own start.
import { setTimeout as sleep } from 'node:timers/promises';
import { parseRecord } from '../core/json.ts';
import { readHubAddress } from './hub-address.ts';
import { openProvenSocket } from './proven-socket.ts';

const RETRY_MS = 250;

interface PostOptions {
  env?: NodeJS.ProcessEnv;
  /** Hangs up, which the hub sees at once. The call then gives nothing. */
  signal?: AbortSignal;
}

/** `lost`: a hub was there, and went away or is stopping. Throws when the hub refuses. */
async function post(
  path: string,
  body: string,
  { env, signal }: PostOptions,
): Promise<object | 'no-hub' | 'lost'> {
  const address = readHubAddress(env);
  const socket = address && (await openProvenSocket(address).catch(() => undefined));
  if (!address || !socket) return 'no-hub';
  const head = [
    // In HTTP/1.0 the answer is never chunked, and ends with the connection.
    `POST ${path} HTTP/1.0`,
    `Host: ${new URL(address.url).host}`,
    `Authorization: Bearer ${address.key}`,
    'Content-Type: application/json',
    `Content-Length: ${Buffer.byteLength(body)}`,
  ];
  const hangUp = (): void => void socket.destroy();
  let response = '';
  await new Promise((resolve) => {
    socket.setEncoding('utf8').setKeepAlive(true, 60_000).on('close', resolve);
    socket.on('data', (chunk: string) => {
      response += chunk;
    });
    signal?.addEventListener('abort', hangUp);
    if (signal?.aborted) hangUp();
    else socket.write([...head, '', body].join('\r\n'));
  });
  signal?.removeEventListener('abort', hangUp);
  const answer = parseRecord(response.slice(response.indexOf('\r\n\r\n')).trim());
  if (!answer || /^\S+ 503 /.test(response)) return 'lost';
  if (answer.error) throw new Error((answer.error as Error).message);
  return answer;
}

/** One try. Nothing, when there is no hub. */
export async function postToHub<Output extends object>(
  path: string,
  input: object,
  options: PostOptions = {},
): Promise<Output | undefined> {
  const answer = await post(path, JSON.stringify(input), options);
  return typeof answer === 'string' ? undefined : (answer as Output);
}

/**
 * Keeps a POST open until the hub answers it, and sends it again to the hub that follows a restart. Gives nothing
 * when there is no hub to begin with, or none for `giveUpMs` after one went away.
 */
export async function holdAtHub<Output extends object>(
  path: string,
  input: object,
  { giveUpMs = Number.POSITIVE_INFINITY, ...options }: PostOptions & { giveUpMs?: number } = {},
): Promise<Output | undefined> {
  const body = JSON.stringify(input);
  let deadline = 0;
  for (;;) {
    const answer = await post(path, body, options);
    if (typeof answer !== 'string') return answer as Output;
    if (answer === 'lost') deadline = performance.now() + giveUpMs;
    if (options.signal?.aborted || performance.now() + RETRY_MS >= deadline) return undefined;
    await sleep(RETRY_MS);
  }
}
