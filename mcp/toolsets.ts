import type { MakeToolset } from './server.ts';

export const TOOLSETS: Record<string, () => Promise<MakeToolset>> = {
  chat: async () => (await import('./chat/toolset.ts')).chatToolset,
  terminal: async () => (await import('../addons/terminals/mcp/toolset.ts')).terminalToolset,
  openclaw: async () => (await import('../addons/openclaw/mcp/toolset.ts')).openClawToolset,
};
