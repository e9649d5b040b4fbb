import { delimiter, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { normalizeSpawnCommand } from 'tinyexec';
import which from 'which';
import type { RunAgent } from '../../core/runs/run.ts';
import { GRANTED_NAMES, secretsIn, withoutSecrets } from '../../core/text/without-secrets.ts';
import { startProcessTree } from '../../host/process-tree.ts';
import { clientByAgent } from '../clients.ts';
import { HEADLESS_MARK } from '../names.ts';
import { type Launch, RunError } from './runner.ts';

const SHOWN_CHARS = 2000;
/** Far more than is shown, so that no secret is cut in two before it is masked. */
const KEPT_CHARS = 32_000;

/** An agent's runner, and the path of its program. */
export async function findAgent(agent: RunAgent, { binary, env }: Omit<Launch, 'cwd'>) {
  const runner = await clientByAgent(agent).headless.loadRunner();
  const home = env.HOME ?? env.USERPROFILE;
  const installed = home ? runner.installFolders.map((folder) => join(home, folder)) : [];
  const path = [env.PATH ?? env.Path, ...installed].filter(Boolean).join(delimiter);
  for (const name of binary ? [binary] : runner.commands) {
    const found = await which(name, { path, nothrow: true });
    if (found) return { runner, binary: found };
  }
  const problem = binary ? `${binary} is not a program` : `"${runner.commands[0]}" is not on the PATH`;
  throw new RunError(
    'missing_binary',
    `${runner.label} was not found: ${problem}. Install it, or give its path.`,
  );
}

/** Starts a CLI with `input` as all of its standard input. The caller must await `end`. */
export function launch(binary: string, args: string[], input: string, { cwd, env, signal }: Launch) {
  signal?.throwIfAborted();
  // On Windows, npm installs a CLI as a `.cmd` file, which only a carefully quoted `cmd.exe` line can start.
  const line = normalizeSpawnCommand(binary, args, { cwd, env: { ...env, [HEADLESS_MARK]: '1' } });
  const { child, end } = startProcessTree(line.command, [...line.args], line.options);
  let stderr = '';
  const addToStderr = (text: string): void => {
    stderr = (stderr + text).slice(-KEPT_CHARS);
  };
  child.stderr.setEncoding('utf8').on('data', addToStderr);
  child.stdin.on('error', () => {}).end(input);

  /** Resolves to how it ended, or to nothing after a clean exit. */
  const closed = new Promise<string | undefined>((resolve) => {
    child.on('error', (error) => resolve(`It could not start in ${cwd}: ${error.message}.`));
    child.on('close', (code, by) =>
      resolve(code === 0 ? undefined : by ? `It was ended by ${by}.` : `It exited with code ${code}.`),
    );
  });
  // A descendant that got away may hold the pipes open for ever.
  const stop = (): Promise<void> =>
    end().then(() => {
      child.stdout.push(null);
      child.stdout.destroy();
      child.stderr.destroy();
    });
  signal?.addEventListener('abort', stop, { once: true });

  return {
    child,
    closed,
    addToStderr,
    stderr: (): string =>
      withoutSecrets(stripVTControlCharacters(stderr), secretsIn(env)).slice(-SHOWN_CHARS).trim(),
    end(): Promise<void> {
      signal?.removeEventListener('abort', stop);
      return stop();
    },
  };
}

const COMMON_VARIABLES =
  /^(PATH|HOME|USER|LOGNAME|SHELL|TERM|LANG|LC_\w+|TZ|TMPDIR|XDG_\w+|(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|PATHEXT|SYSTEM(ROOT|DRIVE)|WINDIR|COMSPEC|TE?MP|USER(NAME|PROFILE)|HOME(DRIVE|PATH)|(LOCAL)?APPDATA|PROGRAM(DATA|FILES.*))$/i;

/** Of `from`, only what any program needs, what this CLI signs in with, and the `granted` names. */
export function runnerEnvironment(
  agent: RunAgent | undefined,
  from: NodeJS.ProcessEnv,
  granted: string[] = [],
): Record<string, string> {
  const own = agent && clientByAgent(agent).headless.ownVariables;
  const passes = (name: string): boolean =>
    COMMON_VARIABLES.test(name) || granted.includes(name) || !!own?.test(name);
  const passed = Object.entries(from).flatMap(([name, value]) =>
    value !== undefined && passes(name) ? [[name, value]] : [],
  );
  return { ...Object.fromEntries(passed), ...(granted.length > 0 && { [GRANTED_NAMES]: granted.join() }) };
}
