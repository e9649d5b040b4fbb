import type { Line } from '../text/markdown-lines.ts';
import {
  boxesState,
  hedged,
  type Marked,
  namesNothing,
  type State,
  statusOf,
  together,
  withoutMarks,
  wordState,
} from './item-marks.ts';

const STATUS_HEADER =
  /^\P{L}*(?:(?:\w+ )?(?:status|state)|progress|.{0,4}(?:状态|进度|完成情况|完成度))\P{L}*$/iu;
const YES_OR_NO_HEADER = /^\P{L}*(?:done|completed?|(?:是否|已)?完成)\P{L}*$/iu;
const YES = /^(?:x|y|yes|是)$/i;
const RANK_HEADER = /priority|risk|severity|importance|type|优先|风险|级|重要|难度|类型/i;
const UNFINISHED_CELL = /^(?:(?![🟢⭐★])\p{So}|[?？]|\d{1,2}%)$/u;
const NOT_APPLICABLE = /^(?:n\/?a|不适用|不涉及)$/i;
const ID = /^[^\p{L}\d]*[a-z]{0,9}[-_#]?\d\P{L}*$/iu;

type Row = Marked & { name?: string };

/** In a table that has marks or a status column, every row is an item, and is done once each of its status columns says so. */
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

  // A "Status" of numbers alone is HTTP's, and one that leads a table is what the table explains.
  const isStatus = (title: string, column: number): boolean =>
    YES_OR_NO_HEADER.test(title) ||
    (column > 0 && isTitled(column) && !rows.every((cells) => /^\W*\d{3}\b/.test(cells[column] ?? '')));
  const statusColumns = new Set(header.flatMap((title, column) => (isStatus(title, column) ? column : [])));
  for (const cells of rows) {
    for (const [column, cell] of cells.entries())
      if (stateOf(cell, column) && (namesNothing(cell) || isTitled(column))) statusColumns.add(column);
  }
  if (!hasMarks && statusColumns.size === 0) return [];

  return rows.flatMap((cells): Row[] => {
    const said = cells
      .map(stateOf)
      .map((state, column) => (statusColumns.has(column) ? hedged(state, cells[column] ?? '') : state));
    const filled = cells.filter(
      (cell, column) => statusColumns.has(column) && (said[column] || NOT_APPLICABLE.test(cell)),
    );
    const state = filled.length < statusColumns.size ? 'open' : (together(said) ?? 'open');
    const words = cells
      .filter(
        (cell, column) =>
          !(column > 0 && statusColumns.has(column)) &&
          !(said[column] && (namesNothing(cell) || YES.test(cell))),
      )
      .map(withoutMarks)
      .filter(Boolean);
    const isSubheading = !said.some(Boolean) && words.length === 1 && /^\*\*.*\*\*$/.test(words[0] ?? '');
    if (isSubheading) return [];
    const text = words.join(' ') || cells.join(' ').trim();
    return [{ text, name: words.find((word) => !ID.test(word)), state }];
  });
}
