// A rule is a command, such as `npm test` or `git diff *`, or else `mcp:SERVER:TOOL`, `mcp:SERVER:*` or `tool:NAME`.
import { commandsIn } from './shell.ts';

const NAMES_A_TOOL = /^(mcp:.+:|tool:)[^\s:]+$/;
const ANY_ARGUMENTS = /\s+\*$/;

interface CommandRule {
  words: string[];
  takesMore: boolean;
}

export function commandRule(rule: string): CommandRule | undefined {
  const [command, ...others] = commandsIn(rule.replace(ANY_ARGUMENTS, ''), 'linux') ?? [];
  if (!command || others.length > 0 || command.reads.length > 0 || /^(mcp|tool):/.test(rule))
    return undefined;
  return { words: command.words, takesMore: ANY_ARGUMENTS.test(rule) };
}

export function isRule(rule: string): boolean {
  return !rule.includes('\n') && (NAMES_A_TOOL.test(rule) || commandRule(rule) !== undefined);
}

/** The rule for these words and no others. */
export function exactRule(words: string[]): string {
  const quoted = (word: string): string =>
    /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
  return words.map(quoted).join(' ');
}
