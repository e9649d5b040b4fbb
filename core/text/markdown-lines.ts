// markdown-it reads a mebibyte in 0.1 s, and remark in over 3 s. It is large, so reach this file through `import()`.
import MarkdownIt, { type Token } from 'markdown-it';
import { plainLines } from './markdown.ts';

/** One line of the source, and what it is part of. */
export interface Line {
  /** As written, less its comments. */
  text: string;
  kind: 'text' | 'code' | 'heading' | 'underline' | 'header' | 'row';
  /** Of code whose fences do not pair up. */
  mayBeText?: boolean;
  /** Of a heading. */
  level?: number;
  /** For a line that starts a list's item: the number of the line that starts the list. */
  list?: number;
}

// People indent an item too far more often than they indent code, and `[x]: …` is no link to them.
const parser = new MarkdownIt({ html: true }).disable(['code', 'reference', 'inline']);

/** Reads `\[` and `&nbsp;` as the characters that they stand for. */
export const unescaped = parser.utils.unescapeAll;

/** Line by line, since people also write lists and steps in ways that Markdown takes for one paragraph. */
export function markdownLines(markdown: string): Line[] {
  const lines = plainLines(markdown).map((text): Line => ({ text, kind: 'text' }));
  const lists: number[] = [];
  let isFenceOpen = false;
  /** The code since the last item began. */
  let code: Line[][] = [];
  // A no-break space, as pasted from a web page, would not indent.
  const source = lines.map(({ text }) => text.replace(/[\u00A0\uFEFF]/g, ' ')).join('\n');
  for (const token of parser.parse(`${source}\n`, {})) {
    if (token.type.endsWith('_list_close')) lists.pop();
    if (!token.map) continue;
    const own = lines.slice(...token.map);
    const [first] = own;
    if (!first) continue;
    if (token.type.endsWith('_list_open')) lists.push(token.map[0]);
    else if (token.type === 'list_item_open') [first.list, isFenceOpen, code] = [lists.at(-1), false, []];
    else if (token.type === 'thead_open') first.kind = 'header';
    else if (token.type === 'tbody_open') setKind(own, 'row');
    else if (token.type === 'heading_open') markHeading(own, Number(token.tag.slice(1)));
    else if (token.type === 'html_block' || token.type === 'inline') removeComments(own);
    else if (token.type === 'fence') {
      // A bare fence after one that was left open is its end, indented wrongly.
      const start: number = isFenceOpen && !token.info ? own.length : startOfCode(token, own);
      code.push(own.slice(start));
      setKind(own.slice(start), 'code');
      isFenceOpen = start === own.length;
      // A bare one that is left over may be the end of a block whose start an earlier one took for its end.
      if (isFenceOpen && !token.info) for (const line of code.splice(0).flat()) line.mayBeText = true;
    }
  }
  return lines;
}

function setKind(lines: Line[], kind: Line['kind']): void {
  for (const line of lines) line.kind = kind;
}

/** Of several lines above a row of dashes, none was meant as a heading. */
function markHeading([title, underline, ...more]: Line[], level: number): void {
  if (!title || more.length > 0) return;
  Object.assign(title, { kind: 'heading', level });
  if (underline) underline.kind = 'underline';
}

/** A fence that was left open hides nothing: it has no end, or has borrowed that of a later block. */
function startOfCode({ content, markup }: Token, own: Line[]): number {
  const isClosed = content.split('\n').length < own.length;
  if (!isClosed) return own.length;
  return own.findLastIndex(({ text }, place) => {
    const trimmed = text.trimStart();
    return place === 0 || (trimmed.startsWith(markup) && /^(`+|~+)\s*\w/.test(trimmed));
  });
}

/** One that never ends hides nothing either. */
function removeComments(lines: Line[]): void {
  const pieces = lines
    .map(({ text }) => text)
    .join('\n')
    .split('-->');
  if (pieces.length === 1) return;
  const kept = pieces.map((piece, place) => {
    if (place === pieces.length - 1) return piece;
    const start = piece.search(/(?<!`)<!--/);
    return start < 0 ? `${piece}-->` : piece.slice(0, start) + piece.slice(start).replace(/[^\n]+/g, '');
  });
  const texts = kept.join('').split('\n');
  for (const [place, line] of lines.entries()) line.text = texts[place]?.trimEnd() ?? '';
}
