import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import type { HookAnswer, HookEvent } from '../../core/api/hooks.ts';
import type { Origin } from '../../core/requests/request.ts';
import { isInside, type ReportedWorkspace } from '../../core/workspace.ts';
import { clientById } from '../clients.ts';
import { bounded, type HookRequest, type Payload, text } from './protocol.ts';

/** What clients send when they have no id. Taken as one, it would join every such chat together. */
const NO_ID = /^(null|undefined|none|unknown)?$/i;

function eventNameOf(payload: Payload): string {
  return text(payload.hook_event_name ?? payload.hookEventName) ?? '';
}

/** What a client's payload asks of the person, if it asks anything. */
export function readRequest(client: string, payload: Payload): (HookRequest & Origin) | undefined {
  const protocol = clientById(client).hooks;
  const name = eventNameOf(payload);
  if (!protocol?.requests || protocol.isForeign?.(payload) || !Object.hasOwn(protocol.requests, name))
    return undefined;
  const request = protocol.requests[name]?.(payload);
  const { conversationId, workspace, subagent } = protocol.conversation(payload);
  if (!request) return undefined;
  return { client, conversationId, workspace, subagent, ...request, asked: bounded(request.asked) };
}

/** The event in a client's payload, and how to answer it. Nothing, if the hub need not hear of it. */
export function readHook(
  client: string,
  payload: Payload,
): { event: HookEvent; reply(answer: HookAnswer): object } | undefined {
  const protocol = clientById(client).hooks;
  const name = eventNameOf(payload);
  if (!protocol || protocol.isForeign?.(payload) || !Object.hasOwn(protocol.events, name)) return undefined;

  const details = protocol.events[name]?.(payload);
  const { conversationId = '', workspace, ...conversation } = protocol.conversation(payload);
  if (!details || NO_ID.test(conversationId.trim())) return undefined;
  const opened = protocol.projectVariable ? text(process.env[protocol.projectVariable]) : workspace;
  return {
    event: { client, conversationId, ...conversation, ...workspaceOf(workspace, opened), ...details },
    reply: (answer) =>
      answer.interrupt && protocol.interrupt
        ? protocol.interrupt.reply(answer.interrupt, details.kind === 'before-tool')
        : protocol.reply(answer, name),
  };
}

// A hook's folder follows every `cd` of the agent's shell. The workspace follows only the checkout that it is in.

interface Checkout {
  root: string;
  /** For a linked worktree, the repository's main checkout. */
  main?: string;
}

/** Asks no git, which would double what a hook costs. */
export function checkoutOf(folder: string): Checkout | undefined {
  try {
    const marker = statSync(join(folder, '.git'), { throwIfNoEntry: false });
    // Codex's sandbox can leave an empty `.git` in a folder such as /tmp.
    if (!marker || (marker.isDirectory() && !existsSync(join(folder, '.git', 'HEAD'))))
      return dirname(folder) === folder ? undefined : checkoutOf(dirname(folder));
    if (marker.isDirectory()) return { root: folder };
    const own = resolve(folder, readFileSync(join(folder, '.git'), 'utf8').replace('gitdir:', '').trim());
    // A submodule has a `.git` file too, and no common folder. It is part of the checkout around it.
    if (!existsSync(join(own, 'commondir'))) return checkoutOf(dirname(folder)) ?? { root: folder };
    return { root: folder, main: dirname(resolve(own, readFileSync(join(own, 'commondir'), 'utf8').trim())) };
  } catch {
    return undefined;
  }
}

/** `opened` is the folder that the chat was started in, where the client tells. */
export function workspaceOf(cwd: string | undefined, opened: string | undefined): ReportedWorkspace {
  const here = cwd && isAbsolute(cwd) ? checkoutOf(cwd) : undefined;
  if (!here) return { workspace: opened ?? cwd };
  const checkout = { main: here.main };
  if (!opened) return { workspace: here.root, checkout };
  const first = checkoutOf(opened);
  if (first && (first.main ?? first.root) === (here.main ?? here.root))
    return { workspace: join(here.root, relative(first.root, opened)), checkout };
  const isNested = !here.main && isInside(here.root, first?.root ?? opened);
  return { workspace: isNested ? opened : here.root, checkout };
}
