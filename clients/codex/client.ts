import { type Client, SAFE_HOLD_MS } from '../client.ts';
import {
  blockOrAddContext,
  commonEvents,
  denyTool,
  snakeCaseConversation,
  stopped,
} from '../hooks/protocol.ts';
import { permissionRequest } from './permission-hook.ts';

export const codex: Client = {
  id: 'codex',
  label: 'Codex',
  mcp: {
    clientName: /^codex-mcp-client$/,
    holdMs: SAFE_HOLD_MS,
    conversationId: (meta) => meta.threadId,
    toolUseId: (meta) => meta.callId,
  },
  ruleFiles: ['AGENTS.md', 'AGENTS.override.md'],
  loadUsageReader: async () => (await import('./usage.ts')).codexUsage,
  headless: {
    agent: 'codex',
    ownVariables: /^(CODEX_(HOME|API_KEY|CA_CERTIFICATE)|OPENAI_\w+)$/,
    loadRunner: async () => (await import('./runner.ts')).codexRunner,
  },
  hooks: {
    events: {
      ...commonEvents('mcp__persistent[-_]chat__'),
      Interrupt: () => stopped('aborted'),
      SessionEnd: () => ({ kind: 'end' }),
    },
    requests: { PermissionRequest: permissionRequest },
    conversation: snakeCaseConversation,
    reply: blockOrAddContext,
    // Asking for `agent_id` would fail the hook wherever there is none. A subagent has a thread of its own.
    fromToolCall: (given, { threadId }) => ({
      ...given,
      agent_id: threadId === given.session_id ? undefined : threadId,
    }),
    interrupt: { endsTurn: false, reply: denyTool },
  },
};
