import { type Client, SAFE_HOLD_MS } from '../client.ts';

export const opencode: Client = {
  id: 'opencode',
  label: 'OpenCode',
  mcp: { clientName: /^opencode$/, holdMs: SAFE_HOLD_MS, cancelsAfterReply: true },
  ruleFiles: ['AGENTS.md', 'CLAUDE.md'],
};
