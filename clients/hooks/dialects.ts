import type { HookAnswer, HookEvent } from '../../core/api/hooks.ts';
import { claudeHooks } from '../claude/hooks.ts';
import { codexHooks } from '../codex/hooks.ts';
import { cursorHooks } from '../cursor/hooks.ts';
import { geminiHooks } from '../gemini/hooks.ts';
import { vscodeHooks } from '../vscode/hooks.ts';
import { workspaceOf } from './checkout.ts';
import { type Dialect, type Payload, text } from './dialect.ts';

export const DIALECTS = new Map<string, Dialect>([
  ['cursor', cursorHooks],
  ['claude', claudeHooks],
  ['codex', codexHooks],
  ['vscode', vscodeHooks],
  ['gemini', geminiHooks],
]);

/** What clients send when they have no id. Taken as one, it would join every such chat together. */
const NO_ID = /^(null|undefined|none|unknown)?$/i;

/** The event in a client's payload, and how to answer it. Nothing, if the hub need not hear of it. */
export function readHook(
  client: string,
  payload: Payload,
): { event: HookEvent; reply(answer: HookAnswer): object } | undefined {
  const dialect = DIALECTS.get(client);
  const name = text(payload.hook_event_name ?? payload.hookEventName) ?? '';
  if (!dialect || dialect.isForeign?.(payload) || !Object.hasOwn(dialect.events, name)) return undefined;

  const happening = dialect.events[name]?.(payload);
  const { conversationId = '', workspace, ...conversation } = dialect.conversation(payload);
  if (!happening || NO_ID.test(conversationId.trim())) return undefined;
  const opened = dialect.projectVariable ? text(process.env[dialect.projectVariable]) : workspace;
  return {
    event: { client, conversationId, ...conversation, ...workspaceOf(workspace, opened), ...happening },
    reply: (answer) => dialect.reply(answer, name),
  };
}
