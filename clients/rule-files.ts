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
  /** OpenCode reads this where there is no `agents`, and Codex can be set to. */
  claudeMemory: 'CLAUDE.md',
};

/** Opens our section of a file that the person also writes in. */
export const SECTION_START = '<!-- persistent-chat:start -->';
