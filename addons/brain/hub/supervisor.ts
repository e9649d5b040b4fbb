import { type ChildProcess, spawn } from 'node:child_process';
import type { Invocation } from '../../../host/program.ts';
import { writeFileAtomically } from '../../../host/write-file.ts';
import type { Cancel, Clock } from '../../../hub/lib/clock.ts';
import { Signal } from '../../../hub/lib/signal.ts';
import { lockHome } from '../../../hub/lock/lock.ts';
import { type Log, openLog } from '../../../hub/log.ts';
import { type BrainProcess, baseUrlOf, EXIT_TO_RESTART, type WorkerMessage } from '../core/api.ts';
import { brainPaths } from './paths.ts';

const BACKOFF_MS = [2000, 10_000];
const LONGEST_BACKOFF_MS = 60_000;
const STABLE_AFTER_MS = 5 * 60_000;
const EXIT_TIMEOUT_MS = 8000;

interface SupervisorOptions {
  home: string;
  host: BrainProcess['host'];
  /** How to start the worker, with its whole environment. */
  worker: Omit<Invocation, 'env'> & { env: NodeJS.ProcessEnv };
  clock: Clock;
}

/** Keeps the brain's server running in a process of its own, so that a crash there takes nothing else down. */
export class Supervisor {
  readonly changed = new Signal();
  state: BrainProcess;
  readonly #options: SupervisorOptions;
  readonly #log: Log;
  readonly #unlock: () => void;
  #worker: { child: ChildProcess; gone: Promise<void> } | undefined;
  #cancelRetry: Cancel = () => {};
  #crashes = 0;
  #lastPort = 0;
  #recorded: Promise<void> = Promise.resolve();

  /** Undefined when the home already has a brain. */
  static async start(options: SupervisorOptions): Promise<Supervisor | undefined> {
    const lock = await lockHome(brainPaths(options.home).locks);
    return lock && new Supervisor(options, lock.release);
  }

  private constructor(options: SupervisorOptions, unlock: () => void) {
    this.#options = options;
    this.#unlock = unlock;
    this.#log = openLog(brainPaths(options.home).log);
    this.state = { phase: 'starting', host: options.host, pid: process.pid };
    this.#spawn();
  }

  /** Resolves once it runs or has crashed, and other programs can read that. */
  async settled(): Promise<BrainProcess> {
    while (this.state.phase === 'starting') await new Promise((resolve) => this.changed.once(resolve));
    await this.#recorded;
    return this.state;
  }

  async restart(): Promise<void> {
    await this.#stopWorker();
    this.#crashes = 0;
    this.#spawn();
  }

  async stop(): Promise<void> {
    await this.#stopWorker();
    await this.#recorded;
    this.#log.info('stopped');
    this.#unlock();
  }

  #spawn(): void {
    const { worker, clock } = this.#options;
    const startedAt = clock.now();
    // The worker leaves when this channel closes, so it cannot outlive a host that is killed.
    const child = spawn(worker.command, [...worker.args, String(this.#lastPort)], {
      env: worker.env,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      windowsHide: true,
    });
    let problem: string | undefined;
    child.on('message', (message: WorkerMessage) => {
      if ('problem' in message) problem = message.problem;
      else if (this.#worker?.child === child) {
        this.#lastPort = message.health.port;
        this.#setState({ phase: 'running', url: baseUrlOf(this.#lastPort), ...message });
      }
    });
    const gone = new Promise<number | string | null>((resolve) => {
      child
        .on('error', (error) => resolve(error.message))
        .on('exit', (code, signal) => resolve(code ?? signal));
    }).then((ending) => {
      if (this.#worker?.child !== child) return;
      this.#worker = undefined;
      if (ending === EXIT_TO_RESTART) this.#spawn();
      else this.#backOff(problem ?? `The brain ended unexpectedly (${ending}).`, clock.now() - startedAt);
    });
    this.#worker = { child, gone };
    this.#setState({ phase: 'starting' });
  }

  #backOff(problem: string, upMs: number): void {
    const { clock } = this.#options;
    if (upMs >= STABLE_AFTER_MS) this.#crashes = 0;
    const delayMs = BACKOFF_MS[this.#crashes++] ?? LONGEST_BACKOFF_MS;
    this.#log.info('crashed', { problem, retryInMs: delayMs });
    this.#cancelRetry = clock.after(delayMs, () => this.#spawn());
    this.#setState({ phase: 'crashed', problem, retryAt: clock.now() + delayMs });
  }

  async #stopWorker(): Promise<void> {
    const worker = this.#worker;
    this.#cancelRetry();
    this.#worker = undefined;
    if (!worker) return;
    if (worker.child.connected) worker.child.disconnect();
    const cancel = this.#options.clock.after(EXIT_TIMEOUT_MS, () => worker.child.kill('SIGKILL'));
    await worker.gone;
    cancel();
  }

  #setState(state: Omit<BrainProcess, 'host' | 'pid'>): void {
    const { home, host } = this.#options;
    const next = { ...state, host, pid: process.pid, workerPid: this.#worker?.child.pid };
    if (JSON.stringify(next) === JSON.stringify(this.state)) return;
    this.state = next;
    this.#recorded = this.#recorded
      .then(() => writeFileAtomically(brainPaths(home).process, JSON.stringify(this.state)))
      .catch((error: unknown) => this.#log.error('state not saved', error));
    this.changed.emit();
  }
}
