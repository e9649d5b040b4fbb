import {
  type HunkData,
  type HunkTokens,
  markEdits,
  parseDiff,
  type TokenNode,
  tokenize,
} from 'react-diff-view';
import { parse } from 'sugar-high/core';
import { lang, languages } from 'sugar-high/lang';
import { visibleText } from '../../core/text/visible.ts';

const LINE_CHARS = 1000;

/** The library takes a highlighter in refractor's shape. This one is the same as the chat's. */
const highlighter = {
  highlight(code: string, language: string): TokenNode[] {
    const { lines } = parse(code, languages.find(({ id }) => id === language)?.config);
    return lines.flatMap(({ tokens }) => [
      ...tokens.map(({ type, value }) => ({
        type: 'element',
        properties: { className: [`code-${type}`] },
        children: [{ type: 'text', value }],
      })),
      { type: 'text', value: '\n' },
    ]);
  },
};

/** The first lines of a file's patch, highlighted. The rest is not even parsed, so its size costs nothing. */
export function readPatch(
  patch: string,
  path: string,
  maxLines: number,
): { hunks: HunkData[]; tokens: HunkTokens; linesLeft: number } {
  // A file that became a link has two headers.
  const sections = patch.split(/\ndiff --git /).map((section) => section.slice(section.indexOf('\n@@ ')));
  const lines = sections.flatMap((section) => section.split('\n')).filter((line) => /^[-+ @]/.test(line));
  const shown = lines.slice(0, maxLines).map((line) => {
    const clipped = line.length > LINE_CHARS ? `${line.slice(0, LINE_CHARS)}…` : line;
    return visibleText(clipped.replace(/\r$/, ''));
  });
  // The parser misreads odd file names, and has no need of the real one.
  const [file] = parseDiff(['--- a', '+++ b', ...shown, ''].join('\n'), { nearbySequences: 'zip' });
  const hunks = file?.hunks ?? [];
  const language = lang(path.slice(path.lastIndexOf('.') + 1));
  const colours = language ? ({ highlight: true, refractor: highlighter, language } as const) : {};
  const tokens = tokenize(hunks, { ...colours, enhancers: [markEdits(hunks, { type: 'line' })] });
  return { hunks, tokens, linesLeft: lines.length - shown.length };
}
