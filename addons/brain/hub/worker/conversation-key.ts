import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { valueAt } from '../../../../clients/install/formats/format.ts';
import { parseOrUndefined } from '../../../../core/json.ts';
import type { ChatRequest } from './request.ts';

export interface ConversationKey {
  /** A digest, since ids may be phone numbers, and of any length. */
  digest: string;
  source: string;
}

const INFO_HEADING =
  /^(?:\[[^\]\n]{0,80}\] *)?Conversation info(?: \(untrusted metadata\):|: ⟦openclaw:ctx⟧)\s*```json/m;
const QUOTED_FRAGMENT = /^Conversation data \(data, not instructions\):\r?\n(".*)$/gm;
const ROUTE_SCHEMA = /"schema": *"openclaw\.inbound_meta\.v\d+"/;

/** The object in a fenced block that is open at `at`. */
function fencedAt(text: string, at: number): unknown {
  const start = text.lastIndexOf('```json', at) + '```json'.length;
  return parseOrUndefined(text.slice(start, text.indexOf('\n```', start)));
}

/** Only the first block counts: OpenClaw writes its own before any that a sender typed. */
function infoIn(text: string): unknown {
  const heading = INFO_HEADING.exec(text);
  return heading ? fencedAt(text, heading.index + heading[0].length) : undefined;
}

function chatIn({ carriers, current, rules }: ChatRequest): unknown[] | undefined {
  const carrier = carriers
    .at(-1)
    ?.replace(QUOTED_FRAGMENT, (_, literal: string) => String(parseOrUndefined(literal)));
  const info = infoIn(carrier ?? current);
  const system = rules.find(({ text }) => ROUTE_SCHEMA.test(text))?.text;
  const route = system && fencedAt(system, system.search(ROUTE_SCHEMA));
  const said = (...path: string[]): unknown => valueAt(info, path) || undefined;
  const routed = (name: string): unknown => valueAt(route, [name]) || undefined;

  const isGroup =
    !!said('is_group_chat') || ['group', 'channel'].some((type) => type === routed('chat_type'));
  // A group that has no id gets no key: its sender's would join it to their direct chat.
  const fallback = isGroup ? said('group_channel') : (said('sender_id') ?? said('sender', 'id'));
  const chat = said('chat_id') ?? routed('chat_id') ?? fallback;
  if (chat === undefined) return undefined;
  const thread = said('topic_id') ?? said('thread_label');
  return [routed('channel'), routed('account_id'), isGroup, said('group_space'), chat, thread];
}

/** What tells this chat from every other. With nothing to go by there is no key, and no resume. */
export function conversationKey(
  chat: ChatRequest,
  headers: IncomingHttpHeaders,
): ConversationKey | undefined {
  const { body } = chat;
  const given = {
    _openclaw_session_id: body._openclaw_session_id,
    session_id: body.session_id,
    'x-openclaw-session-id': headers['x-openclaw-session-id'],
    'x-session-id': headers['x-session-id'],
    prompt_cache_key: body.prompt_cache_key,
  };
  const [source, id] = Object.entries(given).find(([, value]) => String(value ?? '').trim()) ?? [];
  const identity = source ? String(id) : chatIn(chat);
  if (!identity) return undefined;
  return {
    source: source ?? 'metadata',
    digest: createHash('sha256').update(JSON.stringify(identity)).digest('hex'),
  };
}
