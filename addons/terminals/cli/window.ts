import { spawn } from 'node:child_process';
import { once } from 'node:events';
import which from 'which';
import { hasDesktop } from '../../../host/browser.ts';
import { homeFolder } from '../../../host/home.ts';
import { quoteForShell } from '../../../host/launcher.ts';
import { pchatInvocation } from '../../../host/program.ts';

/** Each with the arguments that come before a command. */
const LINUX_TERMINALS = {
  'xdg-terminal-exec': [],
  'gnome-terminal': ['--'],
  konsole: ['-e'],
  'xfce4-terminal': ['-x'],
  'x-terminal-emulator': ['-e'],
  xterm: ['-e'],
};

/** Shows a terminal in a window of the system's. False where there is no desktop, or no program for it. */
export async function openWindow(name: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  if (!hasDesktop(env)) return false;
  const attach = pchatInvocation('term', 'attach', '--name', name);
  const variables = { ...attach.env, PCHAT_HOME: homeFolder(env) };
  const [program, ...args] = opener([attach.command, ...attach.args], variables, env) ?? [];
  if (!program) return false;
  const child = spawn(program, args, { env: { ...env, ...variables }, detached: true, stdio: 'ignore' });
  child.unref();
  return once(child, 'spawn').then(
    () => true,
    () => false,
  );
}

function opener(
  command: string[],
  variables: Record<string, string>,
  env: NodeJS.ProcessEnv,
): string[] | undefined {
  if (process.platform === 'win32') return ['conhost.exe', ...command];
  // A terminal app that is already running does not take over our environment.
  const line = ['env', ...Object.entries(variables).map(([name, value]) => `${name}=${value}`), ...command];
  if (process.platform === 'darwin') {
    const script = [
      'on run argv',
      'tell application "Terminal"',
      'activate',
      'do script (item 1 of argv)',
      'end tell',
      'end run',
    ];
    return ['osascript', ...script.flatMap((step) => ['-e', step]), line.map(quoteForShell).join(' ')];
  }
  const found = Object.entries(LINUX_TERMINALS).find(([program]) =>
    which.sync(program, { nothrow: true, path: env.PATH }),
  );
  return found && [found[0], ...found[1], ...line];
}
