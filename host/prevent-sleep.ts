import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';

/** 0x80000001 is ES_CONTINUOUS | ES_SYSTEM_REQUIRED, which lasts as long as the thread. */
const WINDOWS_SCRIPT = `$ErrorActionPreference = 'Stop'
$declaration = '[DllImport("kernel32.dll")] public static extern uint SetThreadExecutionState(uint flags);'
$power = Add-Type -Name Power -Namespace Pchat -MemberDefinition $declaration -PassThru
if ($power::SetThreadExecutionState([uint32]2147483649) -eq 0) { exit 1 }
[Console]::Out.WriteLine([Console]::In.ReadLine())
[void][Console]::In.ReadToEnd()`;

/** Each echoes a line once it holds, and exits when its input closes, as that does when we are killed. */
function commandFor(platform: NodeJS.Platform): [string, ...string[]] {
  if (platform === 'darwin') return ['caffeinate', '-i', 'cat'];
  if (platform === 'win32') {
    const script = Buffer.from(WINDOWS_SCRIPT, 'utf16le').toString('base64');
    return ['powershell.exe', '-NoProfile', '-NonInteractive', '-EncodedCommand', script];
  }
  return ['systemd-inhibit', '--what=sleep', '--who=Persistent Chat', '--why=An agent is working', 'cat'];
}

export interface SleepBlocker {
  /** Why it does not hold, or undefined if it does. Waits for the system's first answer. */
  problem(): Promise<string | undefined>;
  release(): void;
}

/** Keeps an idle machine from sleeping. The display may still turn off, and a closed lid still sleeps. */
export function preventSleep(env: NodeJS.ProcessEnv): SleepBlocker {
  if (process.platform === 'linux' && !env.DBUS_SYSTEM_BUS_ADDRESS && !existsSync('/run/systemd/system'))
    return { problem: async () => 'systemd-inhibit: no systemd', release() {} };

  const [command, ...args] = commandFor(process.platform);
  const child = spawn(command, args, { env, windowsHide: true });
  child.stdin.on('error', () => {}).write('\n');
  const holds = new Promise<undefined>((resolve) => child.stdout.once('data', () => resolve(undefined)));
  const said = text(child.stderr).catch(() => '');
  const ended = new Promise<string>((resolve) => {
    child.on('error', ({ message }) => resolve(message));
    child.on('exit', async (code, signal) =>
      resolve(`${command}: ${(await said).trim() || (signal ?? code)}`),
    );
  });
  return { problem: () => Promise.race([ended, holds]), release: () => void child.stdin.end() };
}
