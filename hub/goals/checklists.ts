import { existsSync } from 'node:fs';
import { basename, relative, resolve } from 'node:path';
import * as z from 'zod';
import type { ChecklistView } from '../../core/api/goals.ts';
import { ApiError, codeOf, wordError, wordsOf } from '../../core/errors.ts';
import {
  type Checklist,
  checklist,
  chooseChecklist,
  type Item,
  isChecklistName,
  type Neighbour,
  withItems,
  wordMissing,
} from '../../core/goals/checklist.ts';
import { GOAL_NOTES } from '../../core/goals/notes.ts';
import { reopenClaim } from '../../core/goals/rules.ts';
import { claimToVerify, requireLocal } from '../../core/goals/state.ts';
import { GOAL_WORDS, wordChecklist } from '../../core/goals/to-agent.ts';
import type { Session } from '../../core/session/session.ts';
import { isOccupied } from '../../core/session/state.ts';
import { addNote } from '../../core/session/transaction.ts';
import { isInside } from '../../core/workspace.ts';
import { isSamePath } from '../../host/folder-id.ts';
import { readTextFile } from '../../host/text.ts';
import type { Hub } from '../hub.ts';
import { findFiles } from '../lib/folders.ts';
import type { LoopHooks } from '../sessions/loop-hooks.ts';

const SEARCH_DEPTH = 2;
const MAX_CANDIDATES = 20;

/** `asked`: the person has been told that it is unclear. `declined`: they said that this session has none. */
const row = z.object({ list: checklist.optional(), search: z.enum(['asked', 'declined']).optional() });
type Row = z.infer<typeof row>;

interface Reading {
  path: string;
  items: Item[];
  fault?: string;
}

const isLive = ({ dialogueState, archived }: Session): boolean => dialogueState !== 'ENDED' && !archived;
const labelsOf = ({ token, title, planLabel }: Session): string[] => [token, title, planLabel ?? ''];

export type Checklists = Awaited<ReturnType<typeof openChecklists>>;

/** Which session follows which requirements file, and how far it has got. */
export async function openChecklists(
  { store, sessions, settings, clock }: Hub,
  onChange: (token: string) => void,
) {
  const { registry } = sessions;
  const rows = await store.table('checklists', row);
  const get = (token: string): Checklist | undefined => rows.get(token)?.list;
  const put = (token: string, list: Checklist): void => write(token, { list });
  const isUnclear = (token: string): boolean => rows.get(token)?.search === 'asked';
  const notes = () => GOAL_NOTES[settings.language];

  /** Reads the session's checklist again, or looks for one. */
  async function refresh(token: string): Promise<void> {
    const path = get(token)?.path;
    const reading = path && (await read(path));
    const before = get(token);
    if (reading && before?.path === path) update(token, before, reading);
    const { list, search } = rows.get(token) ?? {};
    if (search !== 'declined' && (!list || list.finishedAt)) await lookForOne(token);
  }

  /** The agent has moved to another checkout, and ticks the copy there, if there is one. */
  function move(token: string, from: string, to: string): void {
    const list = get(token);
    const path = list && isInside(list.path, from) && resolve(to, relative(from, list.path));
    if (path && existsSync(path)) put(token, { ...list, path });
  }

  /** Choosing the file that is already followed accepts it as it now is. */
  async function choose(token: string, given: string | null): Promise<void> {
    const session = registry.require(token);
    const { workspace } = session;
    if (given === null) return write(token, { search: 'declined' });
    requireLocal(session);
    if (!workspace)
      throw new ApiError(409, 'no_workspace', {
        en: 'This chat has no workspace to keep a checklist in.',
        zh: '这个对话没有工作区，无法使用需求清单。',
      });
    const path = resolve(workspace, given);
    const items = await itemsOf(path).catch((error: unknown) => {
      const { en, zh } =
        codeOf(error) === 'ENOENT' ? { en: 'there is no such file', zh: '文件不存在' } : wordsOf(error);
      throw new ApiError(400, 'bad_checklist', {
        en: `${path} cannot be read: ${en}.`,
        zh: `无法读取 ${path}：${zh}。`,
      });
    });
    if (items.length === 0)
      throw new ApiError(400, 'bad_checklist', {
        en: `${path} has no task items, such as "- [ ] …".`,
        zh: `${path} 里没有“- [ ] …”这样的任务项。`,
      });
    const owner = ownerOf(path);
    if (owner && owner.token !== token) write(owner.token, {});
    follow(token, { path, items });
  }

  async function view(token: string): Promise<ChecklistView> {
    const session = registry.require(token);
    const [list, paths] = [get(token), await candidatesIn(session)];
    return {
      checklist: list ? { ...list, seen: undefined } : null,
      items: list ? (await itemsOf(list.path).catch(() => [])).slice(0, 500) : [],
      candidates: paths.map((path) => ({ path, followedBy: ownerOf(path)?.title ?? null })),
      unclear: isUnclear(token),
      sharedWith: othersInWorkspace(session).map(({ title }) => title),
    };
  }

  function othersInWorkspace({ token, workspace }: Session): Session[] {
    const all = workspace ? registry.all() : [];
    return all.filter(
      (other) => other.token !== token && isOccupied(other) && isSamePath(other.workspace, workspace),
    );
  }

  async function read(path: string): Promise<Reading> {
    try {
      return { path, items: await itemsOf(path) };
    } catch (error) {
      const isGone = codeOf(error) === 'ENOENT';
      return { path, items: [], fault: isGone ? undefined : wordError(error, settings.language) };
    }
  }

  /** Tells the person at once of a file that cannot be read, and of open items that have gone. */
  function update(token: string, before: Checklist, { items, fault }: Reading): void {
    const list = { ...withItems(before, items), fault };
    put(token, list);
    if (fault && fault !== before.fault) note(token, notes().checklistUnreadable(list.path, fault));
    if ((list.dropped ?? 0) > (before.dropped ?? 0)) note(token, notes().itemsDropped(wordMissing(list)));
  }

  function note(token: string, text: string): void {
    registry.change(token, (tx) => addNote(tx, 'checklist', text));
  }

  async function lookForOne(token: string): Promise<void> {
    const found = await Promise.all((await candidatesIn(registry.require(token))).map((path) => read(path)));
    const session = registry.require(token);
    const { list, search } = rows.get(token) ?? {};
    if (search === 'declined' || (list && !list.finishedAt) || !isLive(session)) return;
    // One that cannot be read may have open items, and so is not passed over.
    const free = found.filter(
      ({ path, items, fault }) => (fault || items.some(({ done }) => !done)) && !ownerOf(path),
    );
    if (free.length === 0) return search && write(token, { list });

    const names = free.map(({ path }) => basename(path));
    const neighbours = neighboursOf(session, free);
    const chosen = free[names.indexOf(chooseChecklist(names, labelsOf(session), neighbours) ?? '')];
    if (chosen) return follow(token, chosen);
    if (search === 'asked') return;
    write(token, { list, search: 'asked' });
    note(token, notes().checklistUnclear(names.join(', ')));
  }

  function neighboursOf({ token, workspace, createdAt }: Session, free: Reading[]): Neighbour[] {
    return registry.all().flatMap((other): Neighbour[] => {
      if (other.token === token || !isSamePath(other.workspace, workspace)) return [];
      const list = get(other.token);
      // A session that has ended leaves its list to a later one, and not to one that worked beside it.
      if (!isLive(other))
        return free.some(({ path }) => isSamePath(path, list?.path)) && other.stateSince >= createdAt
          ? [{ labels: [], competes: true }]
          : [];
      return [{ labels: labelsOf(other), competes: isOccupied(other) && (!list || !!list.finishedAt) }];
    });
  }

  function follow(token: string, reading: Reading): void {
    note(token, notes().checklistFound(reading.path));
    update(token, { path: reading.path, total: 0, done: 0, since: clock.now() }, reading);
  }

  function ownerOf(path: string): Session | undefined {
    const followers = [...rows.entries()].filter(([, { list }]) => isSamePath(list?.path, path));
    return followers.map(([token]) => registry.get(token)).find((each) => each && isLive(each));
  }

  function write(token: string, next: Row): void {
    if (JSON.stringify(next) === JSON.stringify(rows.get(token))) return;
    rows.set(token, next);
    onChange(token);
  }

  return { get, put, isUnclear, refresh, move, choose, view, othersInWorkspace };
}

/** By path. A file is read at every report, and one at the size limit takes a second to parse. */
const parsed = new Map<string, { text: string; items: Item[] }>();

async function itemsOf(path: string): Promise<Item[]> {
  const text = await readTextFile(path);
  const known = parsed.get(path);
  if (known?.text === text) return known.items;
  const { parseChecklist } = await import('../../core/goals/parse-checklist.ts');
  const items = parseChecklist(text);
  if (parsed.size > MAX_CANDIDATES) parsed.clear();
  parsed.set(path, { text, items });
  return items;
}

async function candidatesIn({ workspace, isRemote }: Session): Promise<string[]> {
  return workspace && !isRemote
    ? (await findFiles(workspace, SEARCH_DEPTH, isChecklistName)).slice(0, MAX_CANDIDATES)
    : [];
}

/** A session that has no checklist is not searched for one after every report. */
const SEARCH_EVERY_MS = 30_000;

/** Reads a session's checklist when it starts, when its agent reports, and before each round. */
export function watchChecklists({ sessions, clock, log }: Hub, checklists: Checklists): LoopHooks {
  const { registry } = sessions;
  const readAt = new Map<string, number>();
  const refresh = (token: string): Promise<void> => {
    readAt.set(token, clock.now());
    return checklists.refresh(token).catch((error: unknown) => log.error('checklist not read', error));
  };
  registry.left.subscribe((token) => readAt.delete(token));

  const preflight: LoopHooks['preflight'] = async (session, _, language) => {
    await refresh(session.token);
    const words = GOAL_WORDS[language];
    const list = checklists.get(session.token);
    const others = checklists.othersInWorkspace(session);
    const matters = list || checklists.isUnclear(session.token) || others.some(({ focus }) => focus);
    const lines = [
      list && !list.finishedAt && wordChecklist(list, language),
      checklists.isUnclear(session.token) && words.gateUnclear,
      matters && others.length > 0 && words.gateShared(others.length),
    ];
    return lines.filter(Boolean).join('\n');
  };

  registry.on('workspace', ({ before, after: { token, workspace } }) => {
    const left = before?.workspace;
    if (left && workspace) queueMicrotask(() => checklists.move(token, left, workspace));
  });
  registry.on('report', ({ after, added }) => {
    const { token, workspace } = after;
    const report = workspace && added.find(({ source }) => source === 'agent');
    // `checkClaims` reads the checklist before it verifies a claim.
    if (!report || claimToVerify(after)) return;
    const isDue = clock.now() - (readAt.get(token) ?? 0) > SEARCH_EVERY_MS;
    if (report.status === 'done')
      void refresh(token).then(
        () => registry.get(token)?.focus && registry.change(token, (tx) => reopenClaim(tx, report.at)),
      );
    else if (isDue || checklists.get(token)) void refresh(token);
  });

  return { beforeRound: refresh, preflight };
}
