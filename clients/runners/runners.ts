import { GRANTED_NAMES } from '../../core/text/without-secrets.ts';
import { claudeRunner } from '../claude/runner.ts';
import { codexRunner } from '../codex/runner.ts';
import { cursorRunner } from '../cursor/runner.ts';
import type { Runner } from './runner.ts';

export const RUNNERS = {
  'cursor-agent': cursorRunner,
  claude: claudeRunner,
  codex: codexRunner,
} satisfies Record<string, Runner>;

export type RunnerId = keyof typeof RUNNERS;

const COMMON_VARIABLES =
  /^(PATH|HOME|USER|LOGNAME|SHELL|TERM|LANG|LC_\w+|TZ|TMPDIR|XDG_\w+|(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|PATHEXT|SYSTEM(ROOT|DRIVE)|WINDIR|COMSPEC|TE?MP|USER(NAME|PROFILE)|HOME(DRIVE|PATH)|(LOCAL)?APPDATA|PROGRAM(DATA|FILES.*))$/i;

/** Of `from`, only what any program needs, what this CLI signs in with, and the `granted` names. */
export function runnerEnvironment(
  id: RunnerId | undefined,
  from: NodeJS.ProcessEnv,
  granted: string[] = [],
): Record<string, string> {
  const passes = (name: string): boolean =>
    COMMON_VARIABLES.test(name) || granted.includes(name) || (!!id && RUNNERS[id].ownVariables.test(name));
  const passed = Object.entries(from).flatMap(([name, value]) =>
    value !== undefined && passes(name) ? [[name, value]] : [],
  );
  return { ...Object.fromEntries(passed), ...(granted.length > 0 && { [GRANTED_NAMES]: granted.join() }) };
}
