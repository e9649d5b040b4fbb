import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { StringDecoder } from 'node:string_decoder';
import { LineSplitter } from '../../../host/lines.ts';
import { TERMINAL_LIMITS } from '../core/api.ts';
import type { DeviceListener } from './device.ts';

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

const OUTPUT = Buffer.from('%output ');
const [SPACE, BACKSLASH] = [0x20, 0x5c];

export type TmuxReply =
  | { kind: 'output'; bytes: Buffer }
  /** `isAsked` tells the commands from our pipe from those on the command line. */
  | { kind: 'answer'; isAsked: boolean; failed: boolean; lines: string[] }
  | { kind: 'attached' | 'exit' };

/** Reads what tmux says in control mode, wherever its chunks are cut. */
export class TmuxReplies {
  readonly #lines = new LineSplitter(TERMINAL_LIMITS.keptBytes);
  /** Holds back half a character, so that no read ends inside one. */
  readonly #decoder = new StringDecoder();
  #block: { guard: string; lines: string[] } | undefined;

  /** `pane` gives the only pane whose output counts. It is asked anew for each line. */
  *read(chunk: Buffer, pane: () => string | undefined): Generator<TmuxReply> {
    for (const { bytes } of this.#lines.push(chunk)) {
      const isOutput = !this.#block && bytes.subarray(0, OUTPUT.length).equals(OUTPUT);
      const reply = isOutput ? this.#readOutput(bytes, pane()) : this.#readLine(bytes.toString());
      if (reply) yield reply;
    }
  }

  #readOutput(line: Buffer, pane: string | undefined): TmuxReply | undefined {
    const gap = line.indexOf(SPACE, OUTPUT.length);
    if (pane && pane !== line.toString('latin1', OUTPUT.length, gap)) return undefined;
    const text = this.#decoder.write(unescapeInPlace(line.subarray(gap + 1)));
    return { kind: 'output', bytes: Buffer.from(text) };
  }

  #readLine(line: string): TmuxReply | undefined {
    if (!this.#block) {
      if (line.startsWith('%begin ')) this.#block = { guard: line.slice('%begin '.length), lines: [] };
      if (line.startsWith('%session-changed ')) return { kind: 'attached' };
      return line.startsWith('%exit') ? { kind: 'exit' } : undefined;
    }
    const { guard, lines } = this.#block;
    const failed = line === `%error ${guard}`;
    if (!failed && line !== `%end ${guard}`) return void lines.push(line);
    this.#block = undefined;
    return { kind: 'answer', isAsked: guard.endsWith(' 1'), failed, lines };
  }
}

/** tmux writes a control character or a backslash as a backslash and three octal digits. */
function unescapeInPlace(bytes: Buffer): Buffer {
  const digit = (at: number): number => (bytes[at] ?? 0) & 7;
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    bytes[length++] = byte === BACKSLASH ? (digit(++at) << 6) | (digit(++at) << 3) | digit(++at) : byte;
  }
  return bytes.subarray(0, length);
}
