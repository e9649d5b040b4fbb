const DECORATION =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: terminal output is made of them
  /\x1b\[[\d;:]*m|\x1b\[\?(?:25|2004)[hl]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1bk[^\x1b]*\x1b\\|\x07/g;

/** Drops colours, titles, links, mode switches and the bell: nothing that moves the cursor or erases. */
export const withoutDecoration = (raw: string): string => raw.replace(DECORATION, '');

/** Repeat, scroll up and down, insert and delete lines, tab forward and back. */
const COUNTED_SEQUENCES = 'bSTLMIZ';
/** The most rows or columns that a terminal of ours can have. */
const MAX_COUNT = 1000;

interface Emulator {
  parser: {
    registerCsiHandler(id: { final: string }, isHandled: (params: (number | number[])[]) => boolean): unknown;
  };
}

/** xterm.js takes these one step at a time, so a dozen bytes of a binary file could keep it busy for minutes. */
export function ignoreHugeCounts({ parser }: Emulator): void {
  for (const final of COUNTED_SEQUENCES) {
    parser.registerCsiHandler({ final }, ([count]) => Number(count) > MAX_COUNT);
  }
}
