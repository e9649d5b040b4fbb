import { claudeUsage } from '../claude/usage.ts';
import { codexUsage } from '../codex/usage.ts';
import { geminiUsage } from '../gemini/usage.ts';
import type { UsageReader } from './reader.ts';

/** Cursor tells its usage only when a turn ends, and a persistent chat is one long turn. The others tell none. */
export const USAGE_READERS: Record<string, UsageReader> = {
  claude: claudeUsage,
  codex: codexUsage,
  gemini: geminiUsage,
};
