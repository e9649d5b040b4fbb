import type { HookAnswer, HookEvent } from '../../core/api/hooks.ts';
import { clientById } from '../clients.ts';
import { workspaceOf } from './checkout.ts';
import { type Payload, text } from './protocol.ts';

/** What clients send when they have no id. Taken as one, it would join every such chat together. */
const NO_ID = /^(null|undefined|none|unknown)?$/i;

/** The event in a client's payload, and how to answer it. Nothing, if the hub need not hear of it. */
export function readHook(
  client: string,
  payload: Payload,
): { event: HookEvent; reply(answer: HookAnswer): object } | undefined {
  const protocol = clientById(client).hooks;
  const name = text(payload.hook_event_name ?? payload.hookEventName) ?? '';
  if (!protocol || protocol.isForeign?.(payload) || !Object.hasOwn(protocol.events, name)) return undefined;

  const details = protocol.events[name]?.(payload);
  const { conversationId = '', workspace, ...conversation } = protocol.conversation(payload);
  if (!details || NO_ID.test(conversationId.trim())) return undefined;
  const opened = protocol.projectVariable ? text(process.env[protocol.projectVariable]) : workspace;
  return {
    event: { client, conversationId, ...conversation, ...workspaceOf(workspace, opened), ...details },
    reply: (answer) => protocol.reply(answer, name),
  };
}
