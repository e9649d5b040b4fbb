import { type IBuffer, Terminal as Screen } from '@xterm/headless';
import { ignoreHugeCounts, withoutDecoration } from '../core/text.ts';
import { DEFAULT_SIZE } from './device.ts';

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: terminal output is made of them
/** Do nothing unless the cursor has gone back or the character set has changed. Colours come with them. */
const RESETS = /\x1b\[0?K|\x1b\(B|\x0f/g;
const REDRAW = /[\x00-\x08\x0b-\x1f]/;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: see above

const PIECE_CHARS = 2000;
const ERASE_SCROLLBACK = '\x1b[3J';

export function newScreen(columns: number, scrollback: number): Screen {
  // Its log would quote the output that it could not parse.
  const screen = new Screen({
    cols: columns,
    rows: DEFAULT_SIZE.rows,
    scrollback,
    allowProposedApi: true,
    logLevel: 'off',
  });
  ignoreHugeCounts(screen);
  return screen;
}

/** Rows `from` up to `to`, with a line break after each that does not wrap on. */
export function textOfRows(buffer: IBuffer, from: number, to: number): string {
  let text = '';
  for (let row = from; row < to; row++) {
    const line = buffer.getLine(row)?.translateToString(true) ?? '';
    text += buffer.getLine(row + 1)?.isWrapped ? line : `${line.trimEnd()}\n`;
  }
  return text;
}

/** Raw output as the text that a person would end up seeing, without its last line break. */
export async function render(raw: string, columns: number): Promise<string> {
  const bare = withoutDecoration(raw);
  const plain = bare.replace(/(?<!\r)\r+\n/g, '\n').replace(RESETS, '');
  // Output that only ever moves forward is kept as it is, tabs and trailing spaces included.
  return REDRAW.test(plain) ? replay(bare, columns) : plain.replace(/\n$/, '');
}

/** A row of a screen costs kilobytes, so rows are turned into text as soon as they scroll off. */
async function replay(raw: string, columns: number): Promise<string> {
  const screen = newScreen(columns, 4 * PIECE_CHARS);
  const { normal } = screen.buffer;
  let text = '';
  const harvest = (): void => {
    if (screen.buffer.active.type === 'normal') text += textOfRows(normal, 0, normal.baseY);
  };
  for (let from = 0; from < raw.length; ) {
    // Cut after a line break, which is never inside an escape sequence.
    const to = raw.indexOf('\n', from + PIECE_CHARS) + 1 || raw.length;
    screen.write(raw.slice(from, to), harvest);
    screen.write(ERASE_SCROLLBACK);
    from = to;
  }
  await new Promise<void>((resolve) => screen.write(ERASE_SCROLLBACK, resolve));
  text += textOfRows(screen.buffer.active, 0, screen.buffer.active.length);
  screen.dispose();
  return text.trimEnd();
}
