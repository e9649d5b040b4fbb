import type { IncomingMessage } from 'node:http';
import { finished, pipeline } from 'node:stream/promises';
import { stripVTControlCharacters } from 'node:util';
import { hub } from '../../../cli/hub.ts';
import { languageFor } from '../../../cli/output.ts';
import { typeInTerminal, watchTerminal } from '../core/api.ts';
import { inOrder } from '../core/keystrokes.ts';
import { withoutDecoration } from '../core/text.ts';

const DETACH_KEY = '\x1d';
/** Undoes what a full-screen program may have left on: its screen, the mouse, a hidden cursor, colours. */
const RESET_MODES = '\x1b7\x1b[?1049l\x1b8\x1b[?1;1000;1002;1003;1006;2004l\x1b[?25h\x1b[m';

/** Joins this terminal to that one, until Ctrl+], the shell's end or the hub's. */
export async function attachHere(name: string): Promise<void> {
  const { stdin, stdout } = process;
  const open = (): Promise<IncomingMessage> =>
    hub.open(watchTerminal, { name, columns: stdout.columns || undefined, rows: stdout.rows || undefined });
  const left = { en: `Left terminal ${name}.`, zh: `已离开终端 ${name}。` }[await languageFor({})];
  let stream = await open();
  let resized = false;
  const onResize = (): void => {
    resized = true;
    stream.destroy();
  };
  const type = inOrder(
    (data) => hub.call(typeInTerminal, { name, data }),
    () => stream.destroy(),
  );
  stdin.setRawMode(true).setEncoding('utf8');
  stdin.on('data', (keys: string) => (keys.includes(DETACH_KEY) ? stream.destroy() : type(keys)));
  stdout.on('resize', onResize).write(`\x1b]2;${name} (Ctrl+] leaves)\x07`);
  try {
    for (;;) {
      await pipeline(stream, stdout, { end: false }).catch(() => {});
      if (!resized) break;
      resized = false;
      stream = await open();
    }
  } finally {
    stdin.setRawMode(false).pause();
    stdout.off('resize', onResize).write(`${RESET_MODES}\n${left}\n`);
  }
}

/** Prints the output as plain text, until Ctrl+C or the shell's end. */
export async function follow(stream: IncomingMessage): Promise<void> {
  stream.setEncoding('utf8').on('data', (chunk: string) => {
    const text = stripVTControlCharacters(withoutDecoration(chunk)).replace(/[^\P{Cc}\r\n\t]/gu, '');
    // The empty rows of a screen would push its text out of sight.
    process.stdout.write(text.replace(/(?<!\r)\r+\n/g, '\n').replace(/\n{3,}/g, '\n\n'));
  });
  await finished(stream).catch(() => {
    throw new Error('The hub has stopped. Attach again if the terminal is on tmux.');
  });
}
