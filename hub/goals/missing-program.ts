// A command that could not be started is a fault of the set-up, unless the agent brought that about.
import { basename, join } from 'node:path';
import type { CommandRun, FileChange } from '../../core/goals/goal.ts';
import { readTextFile } from '../../host/text.ts';

const SEARCHED_FILES = 100;

/** A POSIX shell's words, in English and Chinese. With other exit codes than 126 and 127 they are a test's. */
const SHELL_SAYS =
  /^.*[:：].*(not found|No such file|Permission denied|bad interpreter|cannot execute|a directory|未找到|没有那个文件|权限不够).*$/gim;
/** cmd.exe and npm both exit with 1. */
const CMD_SAYS = /^'(.*)' (?:is not recognized as an internal|不是内部或外部命令).*/m;
const NPM_SAYS = /^npm (?:error|ERR!) Missing script.*/m;
const SHORT_OUTPUT_CHARS = 2000;

/** The line in which a shell said what it could not start, if one did. */
export function complaintOf({
  exitCode,
  output,
}: Pick<CommandRun, 'exitCode' | 'output'>): string | undefined {
  const shell = exitCode === 126 || exitCode === 127 ? output.match(SHELL_SAYS)?.at(-1) : undefined;
  const short = output.length < SHORT_OUTPUT_CHARS ? output : '';
  return (shell ?? CMD_SAYS.exec(short)?.[0] ?? NPM_SAYS.exec(short)?.[0])?.slice(0, 300);
}

/** Whether the agent changed the script that failed, or a file that calls for the missing program. */
export async function isAgentsDoing(
  run: CommandRun,
  changes: FileChange[],
  workspace: string,
): Promise<boolean> {
  const complaint = complaintOf(run) ?? '';
  const names = namesIn(complaint);
  if (changes.some(({ path }) => names.some((name) => basename(name) === basename(path)))) return true;
  const program = names.at(-1);
  if (!program || wordsOf(run.command).includes(program)) return false;
  for (const { path } of changes.slice(0, SEARCHED_FILES)) {
    // Source files name a test runner too, as in `import pytest`, and do not start it.
    const text = await readTextFile(join(workspace, path)).catch(() => '');
    const startsPrograms = text.startsWith('#!') || /(^|\/)package\.json$|\.(sh|bash|cmd|bat)$/.test(path);
    if (startsPrograms && wordsOf(text).includes(program)) return true;
  }
  return false;
}

/** What a complaint names. In `./check.sh: line 3: lint: not found`, the script and then the program. */
function namesIn(complaint: string): string[] {
  if (NPM_SAYS.test(complaint)) return ['package.json'];
  const fields = CMD_SAYS.exec(complaint)?.slice(1) ?? complaint.split(/: |：/).slice(0, -1);
  return fields
    .map((field) => field.replace(/['"‘’“”]/g, '').trim())
    .filter((field) => !/\s|^\d*$/.test(field));
}

function wordsOf(text: string): string[] {
  return text.split(/[\s"'`;&|()]+/);
}
