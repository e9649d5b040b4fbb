import { x } from 'tinyexec';

/** Runs a program on this terminal, and tells whether it succeeded. */
export async function run(
  command: string,
  args: string[],
  env: NodeJS.ProcessEnv = {},
  stdio: 'inherit' | 'ignore' = 'inherit',
): Promise<boolean> {
  const child = x(command, args, { nodePath: false, nodeOptions: { stdio, env, windowsHide: false } });
  const passOn = (): boolean => child.kill();
  process.once('SIGTERM', passOn);
  const ended = await child.then(undefined, () => undefined);
  process.off('SIGTERM', passOn);
  return ended?.exitCode === 0;
}

/** Runs every step even after one fails, then names the failures and sets the exit code. */
export async function runSteps(steps: Record<string, () => Promise<boolean>>): Promise<void> {
  const failed: string[] = [];
  for (const [name, step] of Object.entries(steps)) {
    console.log(`\n=== ${name}`);
    const passed = await step().catch((error: unknown) => {
      console.error(error instanceof Error ? error.message : error);
      return false;
    });
    if (!passed) failed.push(name);
  }
  console.log(failed.length ? `\nFailed: ${failed.join(', ')}` : '\nEvery step passed.');
  process.exitCode = failed.length ? 1 : 0;
}
