import * as z from 'zod';

const NAME_CHARS = 120;
const NAMED_ITEMS = 10;

/** The names of the items at one reading. */
const seen = z.object({ open: z.array(z.string()), done: z.array(z.string()) });
type Seen = z.infer<typeof seen>;

/** The checklist that a session follows, as last read. */
export const checklist = z.object({
  path: z.string(),
  total: z.number(),
  done: z.number(),
  next: z.string().optional(),
  /** How many open items have vanished without being ticked. */
  dropped: z.number().optional(),
  /** Their names. One that comes back is struck off. */
  missing: z.array(z.string()).optional(),
  seen: seen.optional(),
  /** The file could not be read this time; the counts are the last known. */
  unreadable: z.boolean().optional(),
  /** Why, if the file is there and cannot be read as text. */
  fault: z.string().optional(),
  since: z.number(),
  /** How many were ticked when `done` was last sent back, and how often in a row that has not grown. */
  sentBack: z.object({ done: z.number(), times: z.number() }).optional(),
  regressionAsked: z.boolean().optional(),
  finishedAt: z.number().optional(),
});

export type Checklist = z.infer<typeof checklist>;

export interface Item {
  text: string;
  /** What it is known by, where that is less than its text: a row's other cells, and remarks, change. */
  name?: string;
  done: boolean;
  depth: number;
}

const WORD = /[a-z\d]+|\p{L}/gu;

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
  const namesOf = (state: boolean): string[] =>
    items.filter(({ done }) => done === state).map(({ name, text }) => (name ?? text).slice(0, NAME_CHARS));
  const seen = { open: namesOf(false), done: namesOf(true) };
  const { missing: before = [], dropped = 0 } = list;
  const missing =
    list.seen && JSON.stringify(list.seen) !== JSON.stringify(seen)
      ? vanished({ ...list.seen, open: [...before, ...list.seen.open] }, seen)
      : before;
  const isOpen = progress.done < progress.total || missing.length > 0;
  return {
    ...list,
    ...progress,
    ...(isOpen && { finishedAt: undefined, regressionAsked: undefined }),
    seen,
    missing: missing.length > 0 ? missing : undefined,
    dropped: dropped - before.length + missing.length || undefined,
    unreadable: undefined,
  };
}

/** The items that were open, and are now neither open nor done. Words added at the end leave it the same item. */
function vanished(before: Seen, now: Seen): string[] {
  // Each line stands for one item, and what was done before cannot stand for another of its name.
  const [notOpen, opened] = unpaired(before.open, now.open);
  const [changed, ticked] = unpaired(before.done, now.done);
  const [notTicked, strays] = unpaired(notOpen, ticked);
  const [, longer] = unpaired(changed, strays, true);
  return unpaired(notTicked, [...opened, ...longer], true)[0];
}

/** What is left of both, once each old name has taken a new one that has its words, or starts with them. */
function unpaired(old: string[], now: string[], mayGrow = false): [string[], string[]] {
  const sorted = (names: string[]) =>
    names.map((name, place) => ({ key: spaced(name), place })).sort((a, b) => (a.key < b.key ? 1 : -1));
  const [takenOld, takenNow] = [new Set<number>(), new Set<number>()];
  const [waiting, passed] = [sorted(now).reverse(), sorted([])];
  // From the last, so that "a b" chooses before "a".
  for (const { key, place } of sorted(old)) {
    while ((waiting.at(-1)?.key ?? '') >= key) passed.push(...waiting.splice(-1));
    const nearest = passed.at(-1);
    if (!nearest || !(mayGrow ? nearest.key.startsWith(key) : nearest.key === key)) continue;
    passed.pop();
    takenOld.add(place);
    takenNow.add(nearest.place);
  }
  return [old.filter((_, place) => !takenOld.has(place)), now.filter((_, place) => !takenNow.has(place))];
}

/** The first few of the open items that have gone. */
export function wordMissing({ missing = [], dropped = 0 }: Checklist): string {
  const named = missing.slice(0, NAMED_ITEMS).map((name) => `"${name}"`);
  return [...named, ...(dropped > named.length ? [`+${dropped - named.length}`] : [])].join(', ');
}

/** Its words alone, so that case, punctuation and emphasis make no difference. */
function spaced(text: string): string {
  return ` ${(text.toLowerCase().match(WORD) ?? []).join(' ')} `;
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
  const stem = spaced(name.replace(/_进行中_|\.md$/gi, ' '));
  return labels.some((label) => label.length > 1 && stem.includes(spaced(label)));
}
