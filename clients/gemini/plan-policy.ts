import { join } from 'node:path';
import type { FileEdit } from '../install/installer.ts';
import { SERVER_NAME } from '../names.ts';

const HEAD = '# Written by "pchat install gemini".';
const POLICY = `${HEAD}
[[rule]]
mcpName = "${SERVER_NAME}"
toolName = "*"
decision = "allow"
priority = 100
modes = ["plan"]
`;

/** A server's `trust` does not hold in plan mode, where Gemini CLI would ask before every wait. */
export function planPolicy(folder: string): FileEdit {
  const added = { en: 'allow the chat tools in plan mode', zh: '在计划模式下允许对话工具' };
  const removed = { en: 'remove our policy', zh: '移除我们的策略' };
  return {
    path: join(folder, 'policies', `${SERVER_NAME}.toml`),
    roles: ['server'],
    // Whatever the person has made of it stands.
    apply: (text) => (text.trim() ? { text, details: [] } : { text: POLICY, details: [added] }),
    withdraw: (text) => (text.includes(HEAD) ? { text: '', details: [removed] } : { text, details: [] }),
  };
}
