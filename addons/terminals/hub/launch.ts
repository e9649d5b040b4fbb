import { mkdir, writeFile } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import which from 'which';
import { ApiError } from '../../../core/errors.ts';
import { isFolder } from '../../../hub/kit/is-folder.ts';
import type { Launch } from './device.ts';
import type { TerminalSpec } from './terminal.ts';

/** A pager would hold `git log` until someone pressed q. Windows has `cat` only inside Git. */
const NO_PAGER = { GIT_PAGER: 'cat', ...(process.platform !== 'win32' && { PAGER: 'cat' }) };

export async function checkFolder(cwd: string): Promise<void> {
  if (isAbsolute(cwd) && (await isFolder(cwd))) return;
  throw new ApiError(400, 'no_such_folder', `"${cwd}" is not the absolute path of a folder.`);
}

export async function findShell(wanted: string | undefined, path: string): Promise<string> {
  const usual = process.platform === 'win32' ? ['cmd'] : ['bash', 'sh'];
  for (const name of wanted ? [wanted] : usual) {
    const found = await which(name, { nothrow: true, path });
    if (found && isAbsolute(found)) return found;
  }
  throw new ApiError(400, 'no_such_shell', `The shell "${wanted ?? usual[0]}" was not found.`);
}

/** Writes the shell's start-up files, and says how to start it. */
export async function prepareLaunch(
  { shell, dialect, folder }: TerminalSpec,
  { cwd, path, env }: { cwd: string; path: string; env: NodeJS.ProcessEnv },
): Promise<Launch> {
  const startup = dialect?.startup({ folder, cwd, env });
  await mkdir(folder, { recursive: true, mode: 0o700 });
  for (const [name, text] of Object.entries(startup?.files ?? {})) {
    await writeFile(join(folder, name), text, { mode: 0o600 });
  }
  // Windows spells it `Path`, and would get both.
  const pathName = Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
  const variables = { ...NO_PAGER, ...startup?.env, [pathName]: path };
  return { program: shell, args: startup?.args ?? [], cwd, env: variables };
}
