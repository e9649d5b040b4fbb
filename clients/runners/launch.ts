import { delimiter, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import crossSpawn from 'cross-spawn';
import which from 'which';
import { secretsIn, withoutSecrets } from '../../core/text/without-secrets.ts';
import { startProcessTree } from '../../host/process-tree.ts';
import { HEADLESS_MARK } from '../names.ts';
import { type Launch, RunError, type Runner } from './runner.ts';

const COMPLAINT_CHARS = 2000;
/** Far more than is shown, so that no secret is cut in two before it is masked. */
const KEPT_CHARS = 32_000;

type Command = { command: string; args: string[]; options: object };
/** On Windows, npm installs a CLI as a `.cmd` file, which only a carefully quoted `cmd.exe` line can start. */
const { _parse: forThisSystem } = crossSpawn as unknown as {
  _parse(command: string, args: string[], options: object): Command;
};

export async function findBinary(runner: Runner, { binary, env }: Omit<Launch, 'cwd'>): Promise<string> {
  const home = env.HOME ?? env.USERPROFILE;
  const installed = home ? runner.installFolders.map((folder) => join(home, folder)) : [];
  const path = [env.PATH ?? env.Path, ...installed].filter(Boolean).join(delimiter);
  for (const name of binary ? [binary] : runner.commands) {
    const found = await which(name, { path, nothrow: true });
    if (found) return found;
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
  const line = forThisSystem(binary, args, { cwd, env: { ...env, [HEADLESS_MARK]: '1' } });
  const { child, end } = startProcessTree(line.command, line.args, line.options);
  let complaint = '';
  const complain = (text: string): void => {
    complaint = (complaint + text).slice(-KEPT_CHARS);
  };
  child.stderr.setEncoding('utf8').on('data', complain);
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
    complain,
    complaint: (): string =>
      withoutSecrets(stripVTControlCharacters(complaint), secretsIn(env)).slice(-COMPLAINT_CHARS).trim(),
    end(): Promise<void> {
      signal?.removeEventListener('abort', stop);
      return stop();
    },
  };
}
