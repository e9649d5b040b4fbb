import type { ServerResponse } from 'node:http';
import { DEFAULT_SIZE, type Size } from './device.ts';
import type { Terminal } from './terminal.ts';

/** A viewer this far behind skips ahead to a fresh screen. */
const MAX_BACKLOG_BYTES = 512 * 1024;
/** A viewer that changes size leaves and comes back. */
const RESTORE_SIZE_AFTER_MS = 1000;
const CLEAR = '\x1b[m\x1b[H\x1b[2J';

/** Queries, which the back end has answered and a viewer would answer again, and tmux's own titles. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are escape sequences
const NOT_FOR_VIEWERS = /\x1b\[[?>]?\d*[nc]|\x1bk[^\x1b]*\x1b\\/g;

/** Streams the screen and then the output, until the viewer leaves or the shell ends. */
export function watch(
  terminal: Terminal,
  size: Size | undefined,
  response: ServerResponse,
  onViewers: () => void,
): void {
  response.writeHead(200, { 'content-type': 'application/octet-stream', 'cache-control': 'no-store' });
  response.flushHeaders();
  if (size) resize(terminal, size);

  let inStep = false;
  const paint = (): void =>
    terminal.device.paint((drawing) => {
      if (response.writableEnded) return;
      response.write(CLEAR + drawing);
      inStep = true;
    });
  const cancels = [
    terminal.output.subscribe((bytes) => {
      if (!inStep) return;
      response.write(bytes.toString('latin1').replace(NOT_FOR_VIEWERS, ''), 'latin1');
      if (response.writableLength <= MAX_BACKLOG_BYTES) return;
      inStep = false;
      response.once('drain', paint);
    }),
    terminal.ended.subscribe(() => response.end()),
  ];
  paint();
  if (++terminal.viewers === 1) onViewers();

  response.once('close', () => {
    for (const cancel of cancels) cancel();
    if (--terminal.viewers > 0) return;
    onViewers();
    setTimeout(() => terminal.viewers === 0 && resize(terminal, DEFAULT_SIZE), RESTORE_SIZE_AFTER_MS).unref();
  });
}

function resize(terminal: Terminal, size: Size): void {
  terminal.size = size;
  terminal.device.resize(size);
}
