import * as z from 'zod';
import { proseLines } from '../text/markdown.ts';

const ITEM_CHARS = 300;

/** The checklist that a session follows, as last read. */
export const checklist = z.object({
  path: z.string(),
  total: z.number(),
  done: z.number(),
  next: z.string().optional(),
  /** How many open items have vanished without being ticked. */
  dropped: z.number().optional(),
  /** The file could not be read this time; the counts are the last known. */
  unreadable: z.boolean().optional(),
  since: z.number(),
  /** How many were ticked when `done` was last sent back, and how often in a row that has not grown. */
  sentBack: z.object({ done: z.number(), times: z.number() }).optional(),
  regressionAsked: z.boolean().optional(),
  finishedAt: z.number().optional(),
});

export type Checklist = z.infer<typeof checklist>;

export interface Item {
  text: string;
  done: boolean;
  depth: number;
}

const LEAD = /^([\s>]*)((?:(?:[-*+•]|\d+(?:\.\d+)*[.)、．）]|#{1,6})\s*)?)(.*)$/s;
const BRACKETS = /^(?:\\?\[|［|【)\s*(?:([xXｘＸ✓✔✅√☑])\uFE0F?\s*)?(?:\\?\]|］|】)(?![([:])/u;
const SYMBOL = /^([✅☑✔✓☒]|[☐⬜□🔲])\uFE0F?/u;
const LAST_SYMBOL = /([✅☑]|[☐⬜])\uFE0F?$/u;
const TICKED = /[xXｘＸ✓✔✅√☑☒]/u;
const WORD = /[a-z\d]+|\p{L}/gu;
const LESSONS = /优化沉淀/;

/** The task items of a Markdown file. Those in code, in comments or among its lessons are not tasks. */
export function parseChecklist(markdown: string): Item[] {
  const items: Item[] = [];
  let lessonsLevel: number | undefined;
  for (const line of proseLines(markdown)) {
    const level = /^ {0,3}(#{1,6})/.exec(line)?.[1]?.length;
    if (level && level <= (lessonsLevel ?? 6)) lessonsLevel = LESSONS.test(line) ? level : undefined;
    const item = lessonsLevel ? undefined : (tableItem(line) ?? listItem(line));
    if (item?.text) items.push({ ...item, text: item.text.slice(0, ITEM_CHARS) });
  }
  return items;
}

function listItem(line: string): Item | undefined {
  const [, indent = '', bullet = '', rest = ''] = LEAD.exec(line.trimEnd()) ?? [];
  // A heading such as "✅ Finished" names a section.
  const symbol = bullet.startsWith('#')
    ? null
    : (SYMBOL.exec(rest) ?? (bullet ? LAST_SYMBOL.exec(rest) : null));
  const box = BRACKETS.exec(rest) ?? symbol;
  if (!box) return undefined;
  const text = rest.replace(box[0], '').trim();
  return { text, done: TICKED.test(box[1] ?? ''), depth: indent.replace(/\t/g, '    ').length };
}

/** A row with a cell that is only a box. */
function tableItem(line: string): Item | undefined {
  if (!/^\s*\|/.test(line)) return undefined;
  const cells = line
    .split('|')
    .map((cell) => cell.trim())
    .filter(Boolean);
  const box = cells.find((cell) => cell === (BRACKETS.exec(cell) ?? SYMBOL.exec(cell))?.[0]);
  if (!box) return undefined;
  return { text: cells.filter((cell) => cell !== box).join(' '), done: TICKED.test(box), depth: 0 };
}

/** The next item is the first open one that has no open item under it. */
export function progressOf(items: Item[]): Pick<Checklist, 'total' | 'done' | 'next'> {
  let next: Item | undefined;
  for (const item of items) {
    if (next && item.depth <= next.depth) break;
    if (!item.done) next = item;
  }
  return { total: items.length, done: items.filter(({ done }) => done).length, next: next?.text };
}

/** The checklist after another reading of its file. */
export function withItems(list: Checklist, items: Item[]): Checklist {
  // An emptied file must not count as a finished one.
  if (items.length === 0) return { ...list, unreadable: true };
  const progress = progressOf(items);
  const open = progress.total - progress.done;
  const vanished = Math.max(0, Math.min(list.total - progress.total, list.total - list.done - open));
  const reopened = open > 0 ? { finishedAt: undefined, regressionAsked: undefined } : {};
  const dropped = (list.dropped ?? 0) + vanished || undefined;
  return { ...list, ...progress, ...reopened, dropped, unreadable: undefined };
}

export function isChecklistName(name: string): boolean {
  return /_进行中_.*\.md$/i.test(name);
}

/** Another session of the workspace. It `competes` if a list that is named for nobody could be its own. */
export interface Neighbour {
  labels: string[];
  competes: boolean;
}

/**
 * The checklist that is plainly this session's: the one whose name has a label of the session and of no
 * neighbour, else the only one where nobody competes. `free` are the names that nobody follows.
 */
export function chooseChecklist(free: string[], own: string[], neighbours: Neighbour[]): string | undefined {
  const open = free.filter((name) => !neighbours.some(({ labels }) => isNamedFor(name, labels)));
  const named = open.filter((name) => isNamedFor(name, own));
  if (named.length === 1) return named[0];
  return free.length === 1 && !neighbours.some(({ competes }) => competes) ? open[0] : undefined;
}

/** Latin letters and digits match as whole words: "API" is not in "Rapid". */
function isNamedFor(name: string, labels: string[]): boolean {
  const spaced = (text: string): string => ` ${(text.toLowerCase().match(WORD) ?? []).join(' ')} `;
  const stem = spaced(name.replace(/_进行中_|\.md$/gi, ' '));
  return labels.some((label) => label.length > 1 && stem.includes(spaced(label)));
}
