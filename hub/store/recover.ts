import { createHash } from 'node:crypto';
import { CHECKPOINT_FILE, type CheckpointAdapter, checkpointDatabase } from './checkpoint.ts';
import { type Disk, readWhole } from './disk.ts';
import type { HistoryEntry } from './history.ts';
import { journalName, listGenerations, readJournal } from './journal.ts';
import { applyPatch } from './patch.ts';

/** What the store holds in memory. */
export interface LiveState {
  tables: Map<string, Map<string, unknown>>;
  /** History that so far is only in the journal. */
  recent: Map<string, HistoryEntry[]>;
  /** For each log, the `seq` up to which it is removed, until a checkpoint takes that out of its file. */
  removed: Map<string, number>;
  historySeq: number;
}

export interface Recovered {
  state: LiveState;
  nextGeneration: number;
  /** Names of the copies made of damaged files. */
  setAside: string[];
  replayed: boolean;
}

/** Named by content, so that the same damage is kept once. */
function copyName(name: string, content: Buffer | string): string {
  return `damaged/${createHash('sha256').update(content).digest('hex').slice(0, 8)}-${name}`;
}

/** The copy of a checkpoint that was missing or empty. It holds nothing, and only marks the home as damaged. */
export const LOST_CHECKPOINT = copyName(CHECKPOINT_FILE, '');

/** Keeps a copy for the person. */
export async function setAside(disk: Disk, name: string, content: Buffer | string): Promise<string> {
  const copy = copyName(name, content);
  await disk.replace(copy, content);
  return copy;
}

/** Reads the checkpoint and replays the journals after it. Changes nothing until all of it has been read. */
export async function recover(disk: Disk, adapter: CheckpointAdapter): Promise<Recovered> {
  const database = checkpointDatabase(adapter);
  await database.read();
  const { tables, journal, historySeq } = database.data;
  const state: LiveState = {
    tables: new Map(Object.entries(tables).map(([name, rows]) => [name, new Map(rows)])),
    recent: new Map(),
    removed: new Map(),
    historySeq,
  };
  const generations = (await listGenerations(disk)).filter((generation) => generation >= journal);
  // Only a checkpoint writes logs or removes the first journal, so there has been one.
  const isLost =
    adapter.bytes === 0 &&
    !generations.includes(1) &&
    (await disk.list()).some((name) => name.startsWith('history'));
  const damaged = new Set(adapter.damaged || isLost ? [CHECKPOINT_FILE] : []);
  // The logs' numbers follow the clock, and no entry that is ahead of this one is read or removed.
  if (damaged.size > 0) state.historySeq = Date.now();

  for (const generation of generations) {
    const { lines, damaged: hasBadLines } = await readJournal(disk, generation);
    const applied = lines.flatMap(({ patches }) => patches.map((patch) => applyPatch(state.tables, patch)));
    if (hasBadLines || applied.includes(false)) damaged.add(journalName(generation));
    for (const [log, entry] of lines.flatMap(({ history }) => history)) addRecent(state, log, entry);
    for (const [log, through] of lines.flatMap(({ removed = [] }) => removed))
      addRemoval(state, log, through);
  }

  const copies = [...damaged].map(async (name) => setAside(disk, name, (await readWhole(disk, name)) ?? ''));
  return {
    state,
    nextGeneration: Math.max(journal, (generations.at(-1) ?? 0) + 1),
    setAside: await Promise.all(copies),
    replayed: generations.length > 0,
  };
}

export function addRemoval(state: LiveState, log: string, through: number): void {
  state.removed.set(log, Math.max(through, state.removed.get(log) ?? 0));
  state.historySeq = Math.max(state.historySeq, through);
}

export function addRecent(state: LiveState, log: string, entry: HistoryEntry): void {
  const entries = state.recent.get(log) ?? [];
  state.recent.set(log, entries);
  entries.push(entry);
  state.historySeq = Math.max(state.historySeq, entry.seq);
}
