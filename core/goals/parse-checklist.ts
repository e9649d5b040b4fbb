import { type Line, markdownLines, unescaped } from '../text/markdown-lines.ts';
import type { Item } from './checklist.ts';
import {
  isLegend,
  laterMark,
  leadingMark,
  type Marked,
  namesNothing,
  together,
  wordState,
} from './item-marks.ts';
import { tableItems } from './table-items.ts';

const ITEM_CHARS = 300;

/** A bullet, a number such as `1.1`, `a.`, `(2)` or `三、`, or a heading's `#`. */
const BULLET =
  /^(?:[-+•·●▪◦‣–—－＊①-⑳]|\*(?![*[\p{So}])|\*(?=\[[^*]*$)|#{1,6}|[(（]?(?:\d{1,9}(?:\.\d{1,9}){0,5}|[a-z]|[ivx]{2,5}|[一二三四五六七八九十]{1,3})[.)、．）](?!\d))\s*/iu;
/** `REQ-4`, `**1.**` or `Task A`, before a mark. */
const LABEL =
  /^[*_]{0,2}(?:\p{L}{0,9}[- ]?\d[\d.)]{0,12}|第.{1,3}[步项条]|[a-z]{2}[.)]|(?:task|step|phase) \w{1,5})[*_]{0,2}\s*(?=[*_]{0,3}[[［【\p{So}])/iu;
const NO_TASKS =
  /^[^\p{L}]*(?:[一二三四五六七八九十]+、\s*)?(?:优化沉淀(?:记录|区)?|图例|legend)(?:\s*$|\s*[^\p{L}\s])/iu;
const LINK_TARGET = /^\[.\]: *[\w:]*[/#.]\S*$/;
/** These may rank or illustrate an item too, so they count only where nothing else gives its state. */
const WEAK_SIGN = /^[🔴🟠🟡🔵⚪○◯◐🔨🛠🏗⏰⏱🕐-🕧❓❔]/u;
/** Among boxes: a sign that we do not know, or `[dropped]`. */
const OTHER_MARK = /^(?:\p{So}|\[(?![1-9])[^\]]{1,12}\](?![([]))/u;

/** A line that may be an item. */
interface Entry extends Partial<Marked> {
  text: string;
  name?: string;
  /** Its indentation. That of a heading is below zero, so all of its section is deeper. */
  depth: number;
  list?: number;
  isBox?: boolean;
}

/** The task items of a Markdown file. Those in code, in comments or among its lessons are not tasks. */
export function parseChecklist(markdown: string): Item[] {
  const entries: Entry[] = [];
  const lines = taskLines(markdown);
  let table: Line[] = [];
  for (const [place, line] of lines.entries()) {
    if (isRow(line)) table.push(line);
    else if (line.text.trim()) entries.push(entryOf(line, lines[place + 1]));
    if (table.length > 0 && !isRow(lines[place + 1])) {
      for (const row of tableItems(table)) entries.push({ ...row, depth: 0 });
      table = [];
    }
  }
  return itemsAmong(entries).map(({ text, name, state, depth }) => ({
    text: text.slice(0, ITEM_CHARS),
    name: name?.slice(0, ITEM_CHARS),
    done: state === 'done',
    depth: Math.max(0, depth),
  }));
}

/** The lines with their text as a reader sees it. What cannot be a task is blank. */
function taskLines(markdown: string): Line[] {
  let skippedLevel: number | undefined;
  return markdownLines(markdown).map((line) => {
    const text = unescaped(line.text)
      .replace(/[\uFE0E\uFE0F\u200B\u2060\uFEFF]/g, '')
      .replace(/<input\b(?=[^<>]{0,200}checkbox)[^<>]{0,200}>/gi, (tag) =>
        /\schecked/i.test(tag) ? '[x]' : '[ ]',
      )
      .replace(/<\/?t[dh]>/gi, '|')
      .replace(/<li>/gi, '- ')
      .replace(/<\/?(?:tr|ul|ol|li|details|summary)>/gi, '');
    const level = line.kind === 'code' ? undefined : (line.level ?? /^#{2,6}/.exec(text)?.[0].length);
    if (level && level <= (skippedLevel ?? 6)) skippedLevel = NO_TASKS.test(text) ? level : undefined;
    const isSkipped =
      skippedLevel || (line.kind === 'code' && !line.mayBeText) || isLegend(text) || LINK_TARGET.test(text);
    return { ...line, level, text: isSkipped ? '' : text };
  });
}

/** Also a row that Markdown would not take for one, for want of a header. */
function isRow(line: Line | undefined): boolean {
  if (!line || !/[|｜]/.test(line.text)) return false;
  return line.kind === 'row' || line.kind === 'header' || (line.list === undefined && !line.level);
}

function entryOf({ text: written, level, list }: Line, next: Line | undefined): Entry {
  const indent = /^[\s>]*/.exec(written)?.[0] ?? '';
  let text = written.slice(indent.length).trim();
  const whole = text;
  // As in `- 1. [ ] a`.
  for (let count = 0; count < 3 && BULLET.test(text) && !leadingMark(text); count++)
    text = text.replace(BULLET, '');
  const label = LABEL.exec(text)?.[0];
  // In `Phase 2 ⏳` it is the item itself.
  if (label && !namesNothing(text.slice(label.length))) text = text.slice(label.length);
  const first = leadingMark(text);
  const isListed = text !== whole && !level;
  const later = first
    ? laterMark(first.text, true)
    : (laterMark(text, isListed) ?? (isListed ? looseMark(text) : undefined));
  // `[x] a (in progress)` does not plainly say done, and is the same item once the remark has gone.
  const marked = first
    ? { ...first, state: together([first.state, later?.state]), name: later?.text || undefined }
    : later;
  const depth = level ? level - 7 : indent.replace(/\t/g, '    ').length;
  const entry = { text, ...marked, depth, list };
  if (!entry.text && next && next.list === undefined && !next.level && !leadingMark(next.text.trim()))
    entry.text = next.text.trim();
  return entry;
}

/** `a ⏳ why` and `🟡 a`. */
function looseMark(text: string): Marked | undefined {
  const withColon = text.replace(/ (?=[✅⏳🚧🔄])/u, ': ');
  return laterMark(withColon, true) ?? (WEAK_SIGN.test(text) ? { state: 'open', text } : undefined);
}

/**
 * Where a list is ticked by adding ✅, a line with no mark is an open item too. So is one under a heading
 * such as "To do". But notes under an item are not, and nor is a line or a heading that only groups items.
 */
function itemsAmong(entries: Entry[]): Entry[] {
  const marked = entries.filter(({ state }) => state);
  const boxLists = new Set(marked.flatMap(({ isBox, list }) => (isBox ? (list ?? []) : [])));
  const signLists = new Set(marked.flatMap(({ isBox, list }) => (isBox ? [] : (list ?? []))));
  const parents = parentsOf(entries);
  const groups = new Set<Entry | undefined>();
  for (const entry of entries.toReversed())
    if (entry.state || groups.has(entry)) groups.add(parents.get(entry));

  return entries.filter((entry) => {
    const { list, depth, text, isBox } = entry;
    const parent = parents.get(entry);
    if (!text) return false;
    if (depth < 0) return entry.state && (isBox || !(groups.has(entry) || namesNothing(text)));
    if (entry.state) return true;
    if (list === undefined || groups.has(entry) || (parent?.state && parent.depth >= 0)) return false;
    if (boxLists.has(list) && !signLists.has(list)) return OTHER_MARK.test(text);
    return signLists.has(list) || (parent && parent.depth < 0 && wordState(parent.text) === 'open');
  });
}

function parentsOf(entries: Entry[]): Map<Entry, Entry | undefined> {
  const parents = new Map<Entry, Entry | undefined>();
  for (const [place, entry] of entries.entries()) {
    let parent = entries[place - 1];
    while (parent && parent.depth >= entry.depth) parent = parents.get(parent);
    parents.set(entry, parent);
  }
  return parents;
}
