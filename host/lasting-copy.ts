// Agents need the MCP server and the hook at any time. An AppImage and a portable exe unpack to a folder that goes
// when they exit, Finder may refuse to replace an app that is in use, and the Windows installer ends whatever runs
// from its folder. So those run from a copy in the home.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { cp, readdir, rm } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import { homePaths } from './home.ts';
import { type Invocation, pchatInvocation } from './program.ts';
import { moveFile } from './write-file.ts';

/** The file that the person started, if it has unpacked `executable` for this run only. */
export function wrapperFile(executable: string, env: NodeJS.ProcessEnv = process.env): string | undefined {
  // These variables also leak into any terminal that another such app opens.
  if (env.APPDIR && executable.startsWith(`${env.APPDIR}/`)) return env.APPIMAGE;
  const isOurs = env.PORTABLE_EXECUTABLE_APP_FILENAME?.toLowerCase().startsWith('persistent');
  return isOurs && /persistent[^\\/]*\.exe$/i.test(executable) ? env.PORTABLE_EXECUTABLE_FILE : undefined;
}

/** The folder that holds the app, if it will not last, and where its copy goes. Each build gets its own place. */
function copyOf(home: string, { command, args: [entry] }: Invocation, env: NodeJS.ProcessEnv) {
  if (!entry) return undefined;
  const bundle = /^(.*\.app)\/Contents\/MacOS\/[^/]+$/.exec(command)?.[1];
  const from = bundle ?? dirname(command);
  const resources = join(from, bundle ? 'Contents/Resources' : 'resources', 'app', sep);
  const isInstalled = (bundle || command.endsWith('.exe')) && entry.startsWith(resources);
  if (!isInstalled && !wrapperFile(command, env)) return undefined;
  const hash = createHash('sha256');
  for (const name of ['cli.cjs', 'mcp.cjs', 'hook.cjs', 'gate.cjs'])
    hash.update(readFileSync(join(dirname(entry), name)));
  const folder = join(homePaths(home).appCopies, hash.digest('hex').slice(0, 12));
  return { from, folder, name: bundle ? basename(bundle) : '' };
}

/** `own`, or how to run its copy. */
export function lastingInvocation(home: string, own: Invocation, env: NodeJS.ProcessEnv): Invocation {
  const copy = copyOf(home, own, env);
  if (!copy) return own;
  const copied = (path: string): string => join(copy.folder, copy.name, relative(copy.from, path));
  return { ...own, command: copied(own.command), args: own.args.map(copied) };
}

/** Makes this program's copy, if it needs one and has none, and drops the older ones that `launcher` does not name. */
export async function ensureCopy(home: string, launcher: string): Promise<void> {
  const own = pchatInvocation();
  const copy = copyOf(home, own, process.env);
  if (!copy || existsSync(lastingInvocation(home, own, process.env).command)) return;
  const { from, folder } = copy;
  const copies = dirname(folder);
  for (const name of await readdir(copies).catch(() => [])) {
    // Servers that clients started earlier still run from that one.
    if (!launcher.includes(name))
      await rm(join(copies, name), { recursive: true, force: true }).catch(() => {});
  }
  const partial = join(copies, `${basename(folder)}.${process.pid}.tmp`);
  await cp(from, join(partial, copy.name), { recursive: true, verbatimSymlinks: true });
  await rm(folder, { recursive: true, force: true });
  await moveFile(partial, folder);
}
