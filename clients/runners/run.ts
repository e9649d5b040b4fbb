import { once } from 'node:events';
import { delimiter, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { normalizeSpawnCommand } from 'tinyexec';
import which from 'which';
import type { Localized } from '../../core/language.ts';
import type { RunAgent } from '../../core/runs/run.ts';
import { GRANTED_NAMES, secretsIn, withoutSecrets } from '../../core/text/without-secrets.ts';
import { startProcessTree } from '../../host/process-tree.ts';
import { clientByAgent } from '../clients.ts';
import { HEADLESS_MARK } from '../names.ts';
import {
  type Ask,
  type Launch,
  type Model,
  RunError,
  type RunEvent,
  type Runner,
  type RunOptions,
} from './runner.ts';
import { explainFailure, readRunStream } from './stream.ts';

const ASK_LIMIT_MS = 30_000;
/** After its result a CLI still saves the conversation, and some then never exit. */
const EXIT_GRACE_MS = 3000;

/**
 * One turn of an agent CLI. The last event is the `result`; a failure throws a `RunError`. However the loop
 * over it is left, no process outlives it. Loop to the end before a resume, so that the CLI can save first.
 */
export async function* runHeadless(agent: RunAgent, options: RunOptions): AsyncGenerator<RunEvent> {
  const { signal, prompt, totalsBefore } = options;
  const { runner, binary } = await findAgent(agent, options);
  if (runner.noMcpServers && Object.keys(options.mcpServers ?? {}).length > 0)
    throw new RunError('failed', runner.noMcpServers.en);
  const refusal = await networkRefusal(runner, options);
  if (refusal) throw new RunError('failed', refusal.en);
  const cli = launch(binary, await runner.args(options, asker(runner, binary, options)), prompt, options);
  try {
    const onNoise = (line: string): void => cli.addToStderr(`${line}\n`);
    const event = { totalsBefore, onNoise, secrets: secretsIn(options.env) };
    const events = cli.child.pid ? readRunStream(runner, cli.child.stdout, event) : [];
    let hasResult = false;
    for await (const event of events) {
      signal?.throwIfAborted();
      yield event;
      hasResult = event.type === 'result';
    }
    if (hasResult) {
      // Not inside the loop: while its reader is attached the stream cannot flow, and a full pipe stops the CLI.
      cli.child.stdout.resume();
      await Promise.race([cli.closed, delay(EXIT_GRACE_MS, undefined, { ref: false })]);
      return;
    }
    const ending = (await cli.closed) ?? 'It exited with no result.';
    signal?.throwIfAborted();
    throw explainFailure(runner, `${ending} ${cli.stderr()}`.trim());
  } finally {
    await cli.end();
  }
}

/** Why the run's limit on its network cannot be enforced, if it has one. */
export async function networkRefusal(
  runner: Runner,
  {
    network,
    permission,
    mcpServers = {},
    env,
  }: Pick<RunOptions, 'network' | 'permission' | 'mcpServers' | 'env'>,
): Promise<Localized | undefined> {
  if (!network) return undefined;
  const why =
    (permission === 'full' && { en: 'The permission "full" has no sandbox.', zh: '“full”权限没有沙箱。' }) ||
    (Object.keys(mcpServers).length > 0 && {
      en: 'An MCP server runs outside the sandbox.',
      zh: 'MCP 服务器在沙箱之外运行。',
    }) ||
    (await runner.cannotLimitNetwork?.(env));
  return why && { en: `The network cannot be limited. ${why.en}`, zh: `无法限制网络。${why.zh}` };
}

/** The models that the CLI offers now. */
export async function listModels(agent: RunAgent, options: Launch): Promise<Model[]> {
  const { runner, binary } = await findAgent(agent, options);
  return runner.listModels(asker(runner, binary, options));
}

function asker(runner: Runner, binary: string, options: Launch): Ask {
  return async (args, input = '') => {
    const cli = launch(binary, args, input, options);
    const output: Buffer[] = [];
    cli.child.stdout.on('data', (chunk: Buffer) => output.push(chunk));
    const tooSlow = once(AbortSignal.timeout(ASK_LIMIT_MS), 'abort').then(
      () => `It gave no answer in ${ASK_LIMIT_MS / 1000} s.`,
    );
    const problem = await Promise.race([cli.closed, tooSlow]);
    await cli.end();
    options.signal?.throwIfAborted();
    if (problem) throw explainFailure(runner, `${problem} ${cli.stderr()}`.trim());
    return Buffer.concat(output).toString();
  };
}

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
