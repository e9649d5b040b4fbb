// `pchat hook CLIENT`. It runs before and after every tool call of every chat, so it loads very little,
// and whatever goes wrong it prints one JSON object and exits 0: a client may block the tool otherwise.
// Only a background waker exits with 2, which starts a turn.
import { randomUUID } from 'node:crypto';
import { writeSync } from 'node:fs';
import { clientById } from '../clients/clients.ts';
import type { HookRequest } from '../clients/hooks/protocol.ts';
import { readHook, readRequest } from '../clients/hooks/read-hook.ts';
import { HEADLESS_MARK } from '../clients/names.ts';
import type { HookAnswer, HookEvent } from '../core/api/hooks.ts';
import type { holdRequest } from '../core/api/requests.ts';
import type { InputOf, OutputOf } from '../core/api/route.ts';
import type { holdWaker } from '../core/api/waking.ts';
import { messageOf } from '../core/errors.ts';
import type { Origin } from '../core/requests/request.ts';
import { holdAtHub, postToHub } from '../host/hub-post.ts';
import { whenParentExits } from '../host/parent.ts';
import { finish, readPayload } from './hook-io.ts';

const DEADLINE_MS = 5000;
const HIDDEN_PROMPT_RECONNECT_MS = 25_000;
/** A stop hook that has stayed open outlasts an upgrade of the hub, but not a quit. */
const STOP_HOOK_RECONNECT_MS = 10 * 60_000;

/** Waits for the hub's answer for as long as it takes, but never outlives the client. */
function stayOpen<Output extends object>(path: string, input: object, giveUpMs?: number) {
  clearTimeout(deadline);
  whenParentExits(() => finish({}));
  return holdAtHub<Output>(path, input, { giveUpMs });
}

async function askPerson({ reply, ...request }: HookRequest & Origin, run?: string): Promise<object> {
  const input: InputOf<typeof holdRequest> = { ...request, key: randomUUID(), run };
  const giveUpMs = request.hidesPrompt || run ? HIDDEN_PROMPT_RECONNECT_MS : undefined;
  const held = await stayOpen<OutputOf<typeof holdRequest>>('/api/agent/request', input, giveUpMs);
  return held?.decision ? reply(held.decision) : {};
}

async function untilWoken({ conversationId }: HookEvent, isStopHook: boolean): Promise<string | undefined> {
  const input: InputOf<typeof holdWaker> = { conversationId, isStopHook };
  const giveUpMs = isStopHook ? STOP_HOOK_RECONNECT_MS : undefined;
  return (await stayOpen<OutputOf<typeof holdWaker>>('/api/agent/wake', input, giveUpMs))?.wake;
}

async function wakeFromBackground(event: HookEvent): Promise<object> {
  const text = await untilWoken(event, false);
  if (!text) return {};
  writeSync(2, `${text}\n`);
  return process.exit(2);
}

async function tellHub(event: HookEvent): Promise<HookAnswer> {
  const answer = await postToHub<HookAnswer>('/api/agent/hook', event);
  const staysOpen = answer && event.holdsStop && event.kind === 'stop' && !answer.continueWith;
  return staysOpen ? { continueWith: await untilWoken(event, true) } : (answer ?? {});
}

async function answer([client = '', flag, value]: string[]): Promise<object> {
  if (!clientById(client).hooks) throw new Error(`no hooks are known for "${client}"`);
  const payload = await readPayload();
  const run = flag === '--run' ? value : undefined;
  // The hub drives a headless run, and gives it a hook of its own for requests.
  if (process.env[HEADLESS_MARK] && !run) return clientById(client).hooks?.whenHeadless?.(payload) ?? {};
  const request = readRequest(client, payload);
  if (request) return askPerson(request, run);
  const heard = readHook(client, payload);
  if (!heard) return {};
  const waker = flag === '--wake' ? clientById(client).hooks?.waker : undefined;
  const canStay = waker?.canStay(heard.event);
  if (waker?.inBackground) return canStay ? wakeFromBackground(heard.event) : {};
  return heard.reply(await tellHub({ ...heard.event, holdsStop: canStay }));
}

const deadline = setTimeout(() => finish({}, `gave up after ${DEADLINE_MS} ms`), DEADLINE_MS);
answer(process.argv.slice(3)).then(finish, (error: unknown) => finish({}, messageOf(error)));
