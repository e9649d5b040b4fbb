import { exec } from '../../host/exec.ts';
import { findAgent } from '../runners/run.ts';

const QUEUE_MS = 30_000;

/** Starts turns in a terminal that runs with no daemon. Nothing, if the hub cannot find `codex`. */
export async function findQueue(
  folder: string,
  threadId: string,
  env: NodeJS.ProcessEnv,
): Promise<((text: string) => Promise<unknown>) | undefined> {
  const found = await findAgent('codex', { env: env as Record<string, string> }).catch(() => undefined);
  const options = { env: { ...env, CODEX_HOME: folder }, timeoutMs: QUEUE_MS };
  return (
    found && ((text) => exec(found.binary, ['queue', `--thread=${threadId}`, `--message=${text}`], options))
  );
}
