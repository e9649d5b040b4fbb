import { constants, setPriority } from 'node:os';

export interface ExecOptions {
  cwd?: string;
  /** The whole environment. By default, this process's. */
  env?: NodeJS.ProcessEnv;
  input?: string;
  timeoutMs?: number;
  shell?: boolean;
  /** Ends the program once it has printed this much, and gives what came so far. */
  clipBytes?: number;
  /** Lets it have the processor only after the hub and the agents. */
  inBackground?: boolean;
}

/** Runs a program to its end, and gives what it printed. When it fails, the error has its `stderr`. */
export async function exec(
  command: string,
  args: string[],
  {
    cwd,
    env = process.env,
    input = '',
    timeoutMs,
    shell,
    clipBytes = Infinity,
    inBackground,
  }: ExecOptions = {},
): Promise<string> {
  const { x } = await import('tinyexec');
  const running = x(command, args, {
    nodeOptions: { cwd, env, shell },
    stdin: input,
    timeout: timeoutMs,
    inheritEnv: false,
    // It would put the folder's `node_modules/.bin`, which an agent can write, first on the PATH.
    nodePath: false,
  });
  if (inBackground && running.pid) lowerPriority(running.pid);
  let bytes = 0;
  running.process?.stdout?.on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > clipBytes) running.kill();
  });
  // A descendant may hold the pipes open after the program was ended.
  running.process?.once('error', () => running.process?.stdio.forEach((pipe) => void pipe?.destroy()));
  const { stdout, stderr, exitCode } = await running;
  if (exitCode === 0 || bytes > clipBytes) return stdout;
  const message = stderr.trim() || `${command} ended with ${running.signalCode ?? exitCode}`;
  throw Object.assign(new Error(message), { stderr });
}

function lowerPriority(pid: number): void {
  try {
    setPriority(pid, constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // It has ended already, or the hub itself runs lower still.
  }
}
