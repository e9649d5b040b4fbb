// A hook that its client sends as a call to this server, which spares it a process before and after every tool.
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { readHook } from '../../clients/hooks/read-hook.ts';
import { HEADLESS_MARK, HOOK_TOOL } from '../../clients/names.ts';
import type { hook } from '../../core/api/hooks.ts';
import type { HubClient } from '../../host/hub-client.ts';
import type { ToolRequest } from '../server.ts';

const DEADLINE_MS = 5000;
const ROUTE = { method: 'POST', path: '/api/agent/hook' } as const;

/** The tool is not listed, so clients refuse it to the model. Should one not, the call's id gives the model away. */
export function isHookCall({ name, client, meta }: ToolRequest): boolean {
  return name === HOOK_TOOL && !!client.hooks?.fromToolCall && client.mcp.toolUseId?.(meta) === undefined;
}

/** What `pchat hook` would print. Whatever goes wrong, that is `{}`: an error would show at every tool. */
export async function answerHook(
  hub: HubClient,
  { client, meta, arguments: given }: ToolRequest,
): Promise<CallToolResult> {
  const payload = hub.env[HEADLESS_MARK] ? undefined : client.hooks?.fromToolCall?.(given, meta);
  const heard = payload && readHook(client.id, payload);
  const output = await (heard &&
    hub.call<typeof hook>(ROUTE, heard.event, AbortSignal.timeout(DEADLINE_MS)).then(heard.reply, () => {}));
  return { content: [{ type: 'text', text: JSON.stringify(output ?? {}) }] };
}
