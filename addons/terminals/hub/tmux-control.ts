import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import type { DeviceListener } from './device.ts';
import { TmuxReplies } from './tmux-replies.ts';

export interface TmuxServer {
  program: string;
  /** Holds the socket. */
  folder: string;
  env: NodeJS.ProcessEnv;
}

/** The socket is named from its folder, because a socket's path is limited to about 100 bytes. */
export const SERVER_FLAGS = ['-S', 'tmux.sock', '-f', '/dev/null', '-u'];

/**
 * tmux stalls a pane for good when a control client's reader dies with output on its way. So if the hub is
 * killed, the second `cat` reads on until the client has left.
 */
const DRAINED = '"$@" | { cat; cat >/dev/null; }';

type Answer = (error: Error | undefined, lines: string[]) => void;

/** A tmux client in control mode. Commands go through a pipe, so their text is in no process list. */
export class TmuxControl {
  readonly ended: Promise<void>;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #listener: DeviceListener;
  readonly #asked: Answer[] = [];
  readonly #replies = new TmuxReplies();
  #complaint = '';
  #isOpen = true;
  #onAttached: () => void = () => {};
  /** The only pane whose output counts, should the person split the window. */
  pane: string | undefined;
  /** Rejects with tmux's own words if the first commands fail. */
  readonly attached: Promise<void>;

  constructor({ program, folder, env }: TmuxServer, commands: string[], listener: DeviceListener) {
    this.#listener = listener;
    const args = ['-c', DRAINED, 'sh', program, ...SERVER_FLAGS, '-C', ...commands];
    this.#child = spawn('/bin/sh', args, { cwd: folder, env, detached: true });
    this.#child.stdin.on('error', () => {});
    this.#child.stdout.on('data', (chunk: Buffer) => this.#receive(chunk));
    this.#child.stderr.on('data', (chunk: Buffer) => (this.#complaint = chunk.toString()));
    this.ended = new Promise<void>((resolve) => {
      this.#child.on('close', resolve).on('error', (error) => {
        this.#complaint = error.message;
        resolve();
      });
    }).then(() => {
      this.#isOpen = false;
      for (const answer of this.#asked.splice(0)) answer(this.#failure(), []);
    });
    this.attached = new Promise((resolve, reject) => {
      this.#onAttached = resolve;
      void this.ended.then(() => reject(this.#failure()));
    });
  }

  /** `answer` runs before any output that came after it is passed on. */
  ask(command: string, answer: Answer = () => {}): void {
    if (!this.#isOpen) return void answer(this.#failure(), []);
    this.#asked.push(answer);
    this.#child.stdin.write(`${command}\n`);
  }

  run(command: string): Promise<string[]> {
    return new Promise((resolve, reject) =>
      this.ask(command, (error, lines) => (error ? reject(error) : resolve(lines))),
    );
  }

  detach(): void {
    this.#child.stdin.end();
  }

  #failure(): Error {
    return new Error(`tmux: ${this.#complaint.trim() || 'the session has ended'}`);
  }

  #receive(chunk: Buffer): void {
    for (const reply of this.#replies.read(chunk, () => this.pane)) {
      if (reply.kind === 'output') this.#listener.onOutput(reply.bytes);
      if (reply.kind === 'attached') this.#onAttached();
      if (reply.kind === 'exit') this.detach();
      if (reply.kind !== 'answer') continue;
      const { isAsked, failed, lines } = reply;
      if (isAsked) this.#asked.shift()?.(failed ? new Error(`tmux: ${lines.join(' ')}`) : undefined, lines);
      else if (failed) this.#complaint = lines.join(' ');
    }
  }
}
