// `pchat hook CLIENT`. It runs before and after every tool call of every chat, so it loads very little,
// and whatever goes wrong it prints one JSON object and exits 0: a client may block the tool otherwise.
import { writeSync } from 'node:fs';
import { clientById } from '../clients/clients.ts';
import type { Payload } from '../clients/hooks/protocol.ts';
import { readHook } from '../clients/hooks/read-hook.ts';
import { HEADLESS_MARK } from '../clients/names.ts';
import type { HookAnswer, HookEvent } from '../core/api/hooks.ts';
import { messageOf } from '../core/errors.ts';
import { readHubAddress } from '../host/hub-address.ts';
import { openProvenSocket } from '../host/proven-socket.ts';

const DEADLINE_MS = 5000;
/** An event may hold all that a tool gave, such as a screenshot. */
const MAX_INPUT_MIB = 32;

function finish(output: object, trouble?: string): never {
  if (trouble) writeSync(2, `pchat hook: ${trouble}\n`);
  // In ASCII, since PowerShell reads a command's output in the console's code page.
  const json = JSON.stringify(output).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  writeSync(1, `${json}\n`);
  process.exit(0);
}

/** Ends as soon as the JSON is whole, because Cursor may never close stdin. */
function readPayload(): Promise<Payload> {
  return new Promise((resolve, reject) => {
    let input = '';
    const parse = (isAll: boolean): void => {
      try {
        // `trim` also takes off byte order marks, of which Windows can send two.
        resolve(JSON.parse(input.trim()) ?? {});
      } catch (error) {
        if (isAll) reject(new Error(`the input is not JSON: ${messageOf(error)}`));
      }
    };
    process.stdin.setEncoding('utf8').on('error', reject);
    process.stdin.on('end', () => parse(true));
    process.stdin.on('data', (chunk: string) => {
      input += chunk;
      if (input.length > MAX_INPUT_MIB * 2 ** 20)
        reject(new Error(`the input is over the limit of ${MAX_INPUT_MIB} MiB`));
      else if (chunk.trimEnd().endsWith('}')) parse(false);
    });
  });
}

/** Nothing, when there is no hub. The request is written out, as `node:http` adds a fifth of Node's own start. */
async function askHub(event: HookEvent): Promise<HookAnswer> {
  const address = readHubAddress();
  const socket = address && (await openProvenSocket(address).catch(() => undefined));
  if (!address || !socket) return {};
  const body = JSON.stringify(event);
  const head = [
    // In HTTP/1.0 the answer is never chunked, and ends with the connection.
    'POST /api/agent/hook HTTP/1.0',
    `Host: ${new URL(address.url).host}`,
    `Authorization: Bearer ${address.key}`,
    'Content-Type: application/json',
    `Content-Length: ${Buffer.byteLength(body)}`,
  ];
  socket.write([...head, '', body].join('\r\n'));
  let response = '';
  for await (const chunk of socket.setEncoding('utf8')) response += chunk;
  const { error, ...answer } = JSON.parse(response.slice(response.indexOf('\r\n\r\n')));
  if (error) throw new Error(error.message);
  return answer;
}

async function answer(client: string): Promise<object> {
  if (!clientById(client).hooks) throw new Error(`no hooks are known for "${client}"`);
  const payload = await readPayload();
  const heard = process.env[HEADLESS_MARK] ? undefined : readHook(client, payload);
  return heard ? heard.reply(await askHub(heard.event)) : {};
}

setTimeout(() => finish({}, `gave up after ${DEADLINE_MS} ms`), DEADLINE_MS);
answer(process.argv[3] ?? '').then(finish, (error: unknown) => finish({}, messageOf(error)));
