import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import type { Reply, Script, Turn } from './script.ts';
import { anthropic } from './wire/anthropic.ts';
import type { Output } from './wire/format.ts';
import { gemini } from './wire/gemini.ts';
import { responses } from './wire/responses.ts';

const FORMATS = [anthropic, responses, gemini];
const DEFAULT_USAGE = { input: 100, cached: 0, output: 10 };

/** What a client calls a tool of an MCP server. */
export type NameTool = (server: string, tool: string) => { name: string; namespace?: string };

function outputOf(reply: Exclude<Reply, { fail: number }>, nameTool: NameTool): Output {
  if ('say' in reply) return { text: reply.say };
  const args = reply.args ?? {};
  if ('builtIn' in reply) return { name: reply.builtIn, namespace: reply.namespace, args };
  return { ...nameTool(reply.server ?? 'persistent-chat', reply.call), args };
}

function refuse(
  response: ServerResponse,
  code: number,
  message: string,
  { headers = {}, error = {} } = {},
): void {
  const type = code === 429 ? 'rate_limit_error' : 'api_error';
  response.writeHead(code, { 'content-type': 'application/json', 'x-should-retry': 'false', ...headers });
  response.end(JSON.stringify({ type: 'error', error: { type, code, message, ...error } }));
}

/** A model on loopback that does what `script` says. `close` throws whatever the script threw. */
export async function startModel(script: Script, nameTool: NameTool) {
  const turns: Turn[] = [];
  /** The turns, and the client's own errands too. */
  const calls: Turn[] = [];
  const errors: unknown[] = [];

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const { pathname } = new URL(request.url, 'http://model');
    const format = FORMATS.find(({ path }) => path.test(pathname));
    if (!format || request.method !== 'POST') return refuse(response, 404, 'No such route.');

    const body = await json(request).catch(() => undefined);
    if (!body) return refuse(response, 400, 'The request was cut short.');
    const turn = { ...format.read(body), step: turns.length, body };
    // A request with no tools is the client's own errand, such as naming the chat.
    const isErrand = turn.tools.length === 0;
    calls.push(turn);
    if (!isErrand) turns.push(turn);
    const reply = (isErrand ? undefined : await script(turn)) ?? { say: 'Done.' };
    if ('fail' in reply) return refuse(response, reply.fail, 'The script made this request fail.', reply);

    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of format.write(outputOf(reply, nameTool), { ...DEFAULT_USAGE, ...reply.usage }, body)) {
      if (event.type) response.write(`event: ${event.type}\n`);
      response.write(`data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error) => {
      errors.push(error);
      refuse(response, 400, String(error));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    turns,
    calls,
    close() {
      server.close();
      server.closeAllConnections();
      if (errors.length > 0) throw errors[0];
    },
  };
}
