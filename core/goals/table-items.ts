import type { Line } from '../text/markdown-lines.ts';
import {
  boxesState,
  type Marked,
  namesNothing,
  type State,
  statusOf,
  together,
  withoutMarks,
  wordState,
} from './item-marks.ts';

const STATUS_HEADER = /^\W*(?:status|state|done|progress)\W*$|状态|进度|完成/i;
const YES_OR_NO_HEADER = /^\W*(?:done|completed?|(?:是否|已)?完成)\W*$/i;
const YES = /^(?:x|y|yes|是)$/i;
const RANK_HEADER = /priority|risk|severity|优先|风险|级/i;
const UNFINISHED_CELL = /^(?:[🔴🟠🟡🔵⚪○◯◐⚠]|\d{1,2}%)$/u;
const NOT_APPLICABLE = /^(?:n\/?a|不适用|不涉及)$/i;
const ID = /^[\W_]*[a-z]{0,9}[-_#]?\d[\d.\W_]*$/i;

type Row = Marked & { name?: string };

/** In a table that has marks, every row is an item, and is done once each of its status columns says so. */
export function tableItems(lines: Line[]): Row[] {
  const cellsOf = ({ text }: Line): string[] =>
    text
      .replace(/^[\s>]*[|｜]?/, '')
      .split(/[|｜]/)
      .map((cell) => cell.trim().replace(/^- (?=\[)/, ''));
  const markIn = (cell: string): State | undefined => statusOf(cell) ?? boxesState(cell);
  const header = lines[0]?.kind === 'header' ? cellsOf(lines[0]) : [];
  const hasMarks = lines.some((line) => line.kind !== 'header' && cellsOf(line).some(markIn));
  // A header with an open mark is the first row of a table that has no header.
  const rows = lines
    .filter((line) => line.kind !== 'header' || cellsOf(line).some((cell) => markIn(cell) === 'open'))
    .filter(({ text }) => /[^-:|｜\s>]/.test(text))
    .map(cellsOf);
  const isTitled = (column: number): boolean => STATUS_HEADER.test(header[column] ?? '');
  const firstMarked = rows.find((cells) => cells.some(markIn))?.findIndex(markIn) ?? 0;
  const stateOf = (cell: string, column: number): State | undefined => {
    const title = header[column] ?? '';
    const marked = markIn(cell);
    if (marked) return marked;
    if (YES_OR_NO_HEADER.test(title)) return YES.test(cell) ? 'done' : wordState(cell);
    if (column === 0 || !(hasMarks || isTitled(column))) return undefined;
    const isLate =
      UNFINISHED_CELL.test(cell) && (isTitled(column) || column > firstMarked) && !RANK_HEADER.test(title);
    return isLate ? 'open' : wordState(cell);
  };

  const statusColumns = new Set(
    header.flatMap((title, column) => (YES_OR_NO_HEADER.test(title) ? column : [])),
  );
  for (const cells of rows) {
    for (const [column, cell] of cells.entries())
      if (stateOf(cell, column) && (namesNothing(cell) || isTitled(column))) statusColumns.add(column);
  }
  if (!hasMarks && statusColumns.size === 0) return [];

  return rows.flatMap((cells): Row[] => {
    const said = cells.map(stateOf);
    const filled = cells.filter(
      (cell, column) => statusColumns.has(column) && (said[column] || NOT_APPLICABLE.test(cell)),
    );
    const state = filled.length < statusColumns.size ? 'open' : (together(said) ?? 'open');
    const words = cells
      .filter((cell, column) => !(said[column] && (namesNothing(cell) || YES.test(cell))))
      .map(withoutMarks)
      .filter(Boolean);
    const isSubheading = !said.some(Boolean) && words.length === 1 && /^\*\*.*\*\*$/.test(words[0] ?? '');
    if (isSubheading) return [];
    const text = words.join(' ') || cells.join(' ').trim();
    return [{ text, name: words.find((word) => !ID.test(word)), state }];
  });
}
