import { spawnSync } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { write } from './git.ts';

export const SECRET = 'a secret for tests';

/** A service on loopback. `answer` gets `{method, url, headers, body}` and gives `{status?, headers?, body?}`. */
export async function service(answer = () => ({})) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const asked = { method, url, headers, body: await text(request) };
    requests.push(asked);
    const reply = await answer(asked);
    response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers });
    response.end(JSON.stringify(reply.body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { server, requests, url: `http://127.0.0.1:${server.address().port}` };
}

export function hmac(body, secret = SECRET) {
  return createHmac('sha256', secret).update(body).digest('hex');
}

export function deliver(home, id, payload, headers = undefined) {
  const body = typeof payload === 'string' ? payload : JSON.stringify(payload);
  const signed = headers ?? { 'x-hub-signature-256': `sha256=${hmac(body)}` };
  return home.request('POST', `/api/triggers/${id}/events`, { body, key: false, headers: signed });
}

export async function addTrigger(home, target, source = { type: 'webhook', secret: SECRET }, fields = {}) {
  return (await home.post('/api/triggers', { name: 'A trigger', source, target, ...fields })).id;
}

/** Oldest first. */
export async function outcomes(home, id) {
  const { events } = await home.get('/api/triggers/history', { id, limit: 5000 });
  return events.map(({ outcome }) => outcome).reverse();
}

export async function queuedEvents(home, token) {
  const messages = await home.messages(token, { limit: 500 });
  return messages.filter(({ source, state }) => source === 'event' && state === 'queued');
}

/** A zombie is not: it only waits to be collected. */
export function isAlive(pid) {
  return /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', `${pid}`], { encoding: 'utf8' }).stdout);
}

export const never = () => new Promise(() => {});

/**
 * A program in the place of cursor-agent. A prompt with "server" makes it leave a child. Each turn calls `play` with
 * `{prompt, cwd, env, args, pids}`, and says what that gives; `{fail}` makes it print that and exit with 1.
 */
export async function standInAgent(home, play) {
  const turns = [];
  const { url } = await service(async ({ body }) => {
    const turn = { ...JSON.parse(body), step: turns.length };
    turns.push(turn);
    return { body: (await play(turn)) ?? 'Done.' };
  });
  const program = `#!${process.execPath}
const print = (line) => console.log(JSON.stringify({ session_id: 'chat-1', ...line }));
const prompt = require('fs').readFileSync(0, 'utf8');
const child = prompt.includes('server') ? require('child_process').spawn('sleep', ['600']) : process;
const turn = { prompt, cwd: process.cwd(), env: process.env, args: process.argv, pids: [process.pid, child.pid] };
print({ type: 'tool_call', subtype: 'started', tool_call: { readToolCall: { args: { path: 'notes.txt' } } } });
require('http').request('${url}', { method: 'POST' }, async (response) => {
  const said = await require('stream/consumers').json(response);
  print({ type: 'tool_call', subtype: 'completed', tool_call: { readToolCall: {} } });
  if (said.fail) console.error(said.fail);
  else print({ type: 'result', result: said, usage: { inputTokens: 100, outputTokens: 10 } });
  process.exit(said.fail ? 1 : 0);
}).end(JSON.stringify(turn));
`;
  write(home.root, 'bin/cursor-agent', program, 0o755);
  return { turns, spec: { agent: 'cursor-agent', binary: join(home.root, 'bin/cursor-agent') } };
}
