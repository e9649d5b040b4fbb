import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import type { RunAgent } from '../../core/runs/run.ts';
import { secretsIn } from '../../core/text/without-secrets.ts';
import { findAgent, launch } from './launch.ts';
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
    throw new RunError('failed', runner.noMcpServers);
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
