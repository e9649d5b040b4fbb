import { chmod, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ensureCopy, lastingInvocation } from './lasting-copy.ts';
import { type Invocation, pchatInvocation } from './program.ts';
import { writeFileAtomically } from './write-file.ts';

/** Clients' configs name this path, since the app's own moves with each update and each Node version. */
export function launcherPath(home: string, platform = process.platform): string {
  return join(home, 'bin', platform === 'win32' ? 'pchat.cmd' : 'pchat');
}

/** How a client starts the launcher with no shell. Only `cmd` can run a batch file. */
export function launcherCommand(home: string, args: string[], platform = process.platform) {
  const launcher = launcherPath(home, platform);
  if (platform !== 'win32') return { command: launcher, args };
  return { command: 'cmd', args: ['/d', '/c', 'call', launcher, ...args] };
}

export function quoteForShell(word: string): string {
  return /^[\w./:@-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

const IN_MAC_APP = /^(.*\/([^/]+\.app))\/Contents\/MacOS\/[^/]+$/;

/** For when the copy of a Mac app has been deleted. */
function lookInApplications({ command, args }: Invocation): string[] {
  const [, app, name] = IN_MAC_APP.exec(command) ?? [];
  if (!app || !name) return [];
  const inside = (path = ''): string => `"$folder"/${quoteForShell(name + path.slice(app.length))}`;
  return [
    'for folder in /Applications "$HOME/Applications"; do',
    `  [ -e "$entry" ] || { runtime=${inside(command)}; entry=${inside(args[0])}; }`,
    'done',
  ];
}

/**
 * Cursor asks the gate in every project, and refuses a call when it fails. So with the program gone, this passes a call
 * that names no gated project. Any linked worktree counts as gated. It reads once, since stdin may never be closed.
 */
const GATE_WITHOUT_PROGRAM = `if [ "$1 $2" = 'gate check' ] && cd -P "\${CURSOR_PROJECT_DIR:?}"; then
  gated=$(tr '"' '\\n' <"$PCHAT_HOME/install/gated-projects.json" | sed -n 's|^/.*|&/|p')
  named=$(echo "$PWD/"; dd bs=65536 count=1 2>/dev/null | tr '"' /)
  case $named in *workspace_roots*]*) ;; *) gated= ;; esac
  until [ -e .git ] || [ "$PWD" = / ]; do cd .. || exit 1; done
  printf '%s\\n' "$named" | grep -qiF "$gated"
  [ $? = 1 ] && [ ! -f .git ] && echo '{}' && exit 0
fi`;

function shellScript(home: string, own: Invocation): string {
  const variables = Object.entries({ PCHAT_HOME: home, ...own.env });
  // A version manager deletes old versions of Node, and `npm ci` deletes Electron. Any other Node will do.
  const anyNode = '[ -x "$runtime" ] || runtime=$(command -v node)';
  return `#!/bin/sh
# Starts Persistent Chat. Rewritten each time that the hub starts.
export ${variables.map(([name, value]) => `${name}=${quoteForShell(value)}`).join(' ')}
runtime=${quoteForShell(own.command)}
entry=${quoteForShell(own.args[0] ?? '')}
${[...lookInApplications(own), anyNode].join('\n')}
# A hook talks only to the hub, and reading certificates can double the time that Node takes to start.
[ "$1" = hook ] && unset NODE_EXTRA_CA_CERTS
[ -x "$runtime" ] && [ -e "$entry" ] && exec "$runtime" "$entry" "$@"
[ "$1" = hook ] && echo '{}' && exit 0
${GATE_WITHOUT_PROGRAM}
echo 'Persistent Chat has moved or is gone. Start it once, or run "pchat install --launcher".' >&2
exit 1
`;
}

function batchFile(home: string, { command, args, env }: Invocation): string {
  const literal = (text: string): string => `"${text.replaceAll('%', '%%')}"`;
  const variables = Object.entries({ PCHAT_HOME: home, ...env });
  const lines = variables.map(([name, value]) => `set ${literal(`${name}=${value}`)}`);
  lines.push(`${[command, ...args].map(literal).join(' ')} %*`);
  // cmd reads a batch file in the console's code page.
  const asUtf8 = /\P{ASCII}/u.test(lines.join()) ? ['chcp 65001 <nul >nul'] : [];
  return ['@echo off', 'setlocal', ...asUtf8, ...lines, ''].join('\r\n');
}

export function launcherText(
  home: string,
  { own = pchatInvocation(), platform = process.platform, env = process.env } = {},
): string {
  const lasting = lastingInvocation(home, own, env);
  return platform === 'win32' ? batchFile(home, lasting) : shellScript(home, lasting);
}

export function readLauncher(home: string): Promise<string | undefined> {
  return readFile(launcherPath(home), 'utf8').catch(() => undefined);
}

/** Points the launcher at this copy of the program. */
export async function writeLauncher(home: string): Promise<void> {
  const text = launcherText(home);
  const before = await readLauncher(home);
  await ensureCopy(home, before ?? '');
  if (before === text) await chmod(launcherPath(home), 0o700);
  else await writeFileAtomically(launcherPath(home), text, { mode: 0o700 });
}
