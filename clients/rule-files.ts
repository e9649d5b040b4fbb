import { SERVER_NAME } from './names.ts';

/** Where in a project each client reads the rule that turns the loop on. */
export const RULE_FILES = {
  cursor: `.cursor/rules/${SERVER_NAME}.mdc`,
  claude: `.claude/rules/${SERVER_NAME}.md`,
  vscode: `.github/instructions/${SERVER_NAME}.instructions.md`,
  gemini: 'GEMINI.md',
  /** For Codex and OpenCode. */
  agents: 'AGENTS.md',
  /** Codex reads this in place of `agents` where it exists. */
  codexOverride: 'AGENTS.override.md',
  /** We write no rule here, but a person may. */
  claudeMemory: 'CLAUDE.md',
};
