import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { devNull } from 'node:os';
import { text } from 'node:stream/consumers';
import { ApiError, messageOf } from '../../core/errors.ts';
import { secretsIn, withoutSecrets } from '../../core/text/without-secrets.ts';
import { startProcessTree } from '../../host/process-tree.ts';

/** An agent may have written these, and the hub runs git outside the agent's sandbox. */
const NO_HOOKS = ['-c', `core.hooksPath=${devNull}`, '-c', 'core.fsmonitor=false'];
const FALLBACK_IDENTITY = ['-c', 'user.name=Persistent Chat', '-c', 'user.email=pchat@localhost'];
const COMPLAINT_CHARS = 2000;

interface Place {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** For what goes over the network: it ends git with its helpers, as the hub's death then does too. */
  signal?: AbortSignal;
}

/** Git in one folder, with hooks and prompts off. */
export class Git {
  readonly #place: Place;

  constructor(place: Place) {
    this.#place = place;
  }

  async run(...args: string[]): Promise<string> {
    const { output, complaint } = await this.#start(args);
    if (output !== undefined) return output;
    throw new ApiError(409, 'git_failed', `git ${args[0]} failed in ${this.#place.cwd}: ${complaint}`);
  }

  /** For a question to which failing is an answer. */
  async ask(...args: string[]): Promise<string | undefined> {
    return (await this.#start(args)).output;
  }

  /** Makes all that is in the folder one commit on top of `parent`, and gives HEAD. No change makes none. */
  async commitAll(parent: string, message: string): Promise<string> {
    await this.run('add', '--all');
    const tree = await this.run('write-tree');
    const [parentCommit = '', parentTree] = (await this.run('rev-parse', parent, `${parent}^{tree}`)).split(
      '\n',
    );
    let commit = parentCommit;
    if (tree !== parentTree) {
      const identity = (await this.ask('var', 'GIT_COMMITTER_IDENT')) ? [] : FALLBACK_IDENTITY;
      commit = await this.run(...identity, 'commit-tree', tree, '-p', parentCommit, '-m', message);
    }
    await this.run('update-ref', 'HEAD', commit);
    return commit;
  }

  async #start(args: string[]): Promise<{ output?: string; complaint: string }> {
    const { cwd, env, signal } = this.#place;
    signal?.throwIfAborted();
    const options = { cwd, env: { ...env, GIT_TERMINAL_PROMPT: '0' }, windowsHide: true };
    const tree = signal && startProcessTree('git', [...NO_HOOKS, ...args], options);
    const child = tree?.child ?? spawn('git', [...NO_HOOKS, ...args], options);
    const stop = (): void => void tree?.end();
    signal?.addEventListener('abort', stop);
    child.stdin.on('error', () => {}).end();
    const outcome = await Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]).then(
      ([[code], stdout, stderr]) => ({
        output: code === 0 ? stdout.trim() : undefined,
        complaint: withoutSecrets(stderr.trim(), secretsIn(env)).slice(-COMPLAINT_CHARS),
      }),
      (error: unknown) => ({ complaint: messageOf(error) }),
    );
    signal?.removeEventListener('abort', stop);
    signal?.throwIfAborted();
    return outcome;
  }
}
