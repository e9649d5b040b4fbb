import { Signal } from '../../../hub/lib/signal.ts';
import { TERMINAL_LIMITS } from '../core/api.ts';
import { DEFAULT_SIZE, type Device, type DeviceListener } from './device.ts';
import { hangUp, hasForegroundJob, jobsOf } from './jobs.ts';
import { type Mark, MarkScanner } from './marks.ts';
import { Mutex } from './mutex.ts';
import { render } from './screen.ts';
import type { Dialect } from './shells.ts';
import { Transcript } from './transcript.ts';

/** Not every change comes with output: a job may hand the terminal back in silence. */
const RECHECK_MS = 250;

/** One `exec`. Its output lies between the positions `from` and `to` of the transcript. */
export interface Command {
  id: string;
  nested: boolean;
  from?: number;
  to?: number;
  exitCode?: number;
}

export interface TerminalSpec {
  name: string;
  shell: string;
  dialect: Dialect | undefined;
  /** For its start-up files and the command that is running. */
  folder: string;
}

/** What the hub knows of one shell, learnt from its output. The same on either back end. */
export class Terminal implements DeviceListener {
  readonly spec: TerminalSpec;
  readonly transcript = new Transcript(TERMINAL_LIMITS.keptBytes);
  readonly output = new Signal<Buffer>();
  readonly ended = new Signal();
  readonly mutex = new Mutex();
  readonly #scanner = new MarkScanner();
  /** Set as the shell starts, before anyone else gets the terminal. */
  device!: Device;
  size = DEFAULT_SIZE;
  viewers = 0;
  hasEnded = false;
  /** No line has been entered since the shell last showed its prompt. */
  atPrompt = false;
  /** The `exec` that has not finished. */
  command: Command | undefined;
  exitCode: number | undefined;
  /** A nested command has finished, and no line has been entered since. */
  nestedIsDone = false;
  /** Where the output that no `exec` or `read` has returned begins. */
  readTo = 0;
  /** Where the answer to the last `exec` or `send` begins, and the lines that the terminal may echo there. */
  asked: { at: number; echo?: string[] } = { at: 0 };
  /** When a person last typed something that they have not entered yet. */
  typedAt = Number.NEGATIVE_INFINITY;

  constructor(spec: TerminalSpec) {
    this.spec = spec;
  }

  onOutput(bytes: Buffer): void {
    const marks = this.#scanner.scan(bytes, this.transcript.end);
    this.transcript.append(bytes);
    for (const mark of marks) this.#onMark(mark);
    this.output.emit(bytes);
  }

  onEnd = (): void => {
    this.hasEnded = true;
    this.ended.emit();
  };

  write(text: string): Promise<void> {
    // No mark will tell of Ctrl+C ending a command that is nested, or that has not even started.
    const unmarked = this.command && (this.command.nested || this.command.from === undefined);
    if (unmarked && text.includes('\x03')) this.#finish(this.transcript.end, undefined);
    if (/[\r\n]/.test(text)) {
      this.atPrompt = false;
      this.nestedIsDone = false;
    }
    return this.device.write(text);
  }

  /** Not every shell passes a hang-up on to its background jobs. */
  async close(): Promise<void> {
    const jobs = await jobsOf(this.device.pid);
    await this.device.close();
    jobs.forEach(hangUp);
  }

  async isBusy(): Promise<boolean> {
    if (this.hasEnded) return false;
    // The system knows of jobs that were typed ahead, or started while no hub was listening.
    const hasJob = await hasForegroundJob(this.device.pid);
    return hasJob || this.command !== undefined || (this.spec.dialect !== undefined && !this.atPrompt);
  }

  /** A stretch of the transcript as plain text. With `maxChars`, only enough of its end to give that many. */
  async text(from: number, to: number, maxChars: number): Promise<{ text: string; cut: boolean }> {
    const enough = maxChars > 0 ? to - Math.max(256 * 1024, 16 * maxChars) : 0;
    const first = Math.max(from, enough, this.transcript.start);
    const raw = this.transcript.text(first, to);
    // A cut may have fallen inside a character or an escape sequence.
    const whole = first > from ? raw.slice(raw.slice(0, 4096).indexOf('\n') + 1) : raw;
    return { text: await render(whole, this.size.columns), cut: first > from };
  }

  /** Checks after each output. False when the time is up, the caller has gone or the shell has ended. */
  async until(
    check: () => boolean | Promise<boolean>,
    deadline: number,
    signal?: AbortSignal,
  ): Promise<boolean> {
    for (;;) {
      const { hasEnded } = this;
      const seen = this.transcript.end;
      if (await check()) return true;
      if (hasEnded || signal?.aborted || performance.now() >= deadline) return false;
      if (this.transcript.end === seen)
        await this.#nextOutput(Math.min(RECHECK_MS, deadline - performance.now()));
    }
  }

  #nextOutput(timeoutMs: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        for (const cancel of cancels) cancel();
        resolve();
      };
      const timer = setTimeout(wake, timeoutMs);
      const cancels = [this.output.subscribe(wake), this.ended.subscribe(wake)];
    });
  }

  #onMark({ kind, id, exitCode, from, to }: Mark): void {
    const { command } = this;
    if (kind === 'line') this.atPrompt = false;
    else if (kind === 'prompt') this.#onPrompt(from, exitCode);
    else if (command?.id !== id) return;
    else if (kind === 'start') {
      command.from = to;
      this.asked = { at: to };
      this.readTo = to;
    } else if (command.nested) this.#finish(from, exitCode);
    else Object.assign(command, { to: from, exitCode });
  }

  /** A prompt also ends a command that never reached its end mark: one interrupted, or with bad syntax. */
  #onPrompt(position: number, exitCode: number | undefined): void {
    const { command } = this;
    // This prompt was on its way before our command was typed.
    if (command && !command.nested && command.from === undefined) return;
    if (command) this.#finish(command.to ?? position, command.exitCode ?? exitCode);
    else if (!this.atPrompt) this.exitCode = exitCode;
    this.atPrompt = true;
  }

  #finish(to: number, exitCode: number | undefined): void {
    if (this.command) Object.assign(this.command, { to, exitCode });
    this.exitCode = exitCode;
    this.nestedIsDone = this.command?.nested ?? false;
    this.command = undefined;
  }
}
