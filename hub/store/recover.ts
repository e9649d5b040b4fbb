import type { Disk } from './disk.ts';
import {
  type Acknowledged,
  addRecent,
  addRemoval,
  applyPatch,
  journalName,
  type LiveState,
  listGenerations,
  type Patch,
  readAcknowledged,
  readJournal,
} from './journal.ts';
import { STATE_FILE, type StateFileAdapter, stateDatabase } from './state-file.ts';

export interface Recovered {
  state: LiveState;
  nextGeneration: number;
  acknowledged: Acknowledged;
  /** Each file that could not be read whole, and whether the `state` has lost anything by it. */
  damaged: Map<string, 'repaired' | 'state'>;
  /** Changes to records that have been lost. */
  orphans: Patch[];
  replayed: boolean;
  /** False when the state file does not say how long the logs are. */
  knowsLogs: boolean;
}

/**
 * Reads the state file and replays the journals after it. It changes nothing.
 * `wasUsed` says that there has been a store here, even if the folder shows no trace of one.
 */
export async function recover(disk: Disk, adapter: StateFileAdapter, wasUsed = false): Promise<Recovered> {
  // First, since a hub that is writing meanwhile counts a line only once it is in the journal.
  const counted = await readAcknowledged(disk);
  const database = stateDatabase(adapter);
  await database.read();
  const { tables, journal, historySeq, logBytes } = database.data;
  const state: LiveState = {
    tables: new Map(Object.entries(tables).map(([name, rows]) => [name, new Map(rows)])),
    recent: new Map(),
    removed: new Map(),
    logBytes: new Map(Object.entries(logBytes ?? {})),
    historySeq,
  };
  const present = (await listGenerations(disk)).filter((generation) => generation >= journal);
  const found: Recovered['damaged'] = new Map();
  if (adapter.found === 'repaired') found.set(STATE_FILE, 'repaired');
  const isLost = adapter.found === 'nothing' && (await hasHadStateFile(disk, present, wasUsed));
  if (isLost || adapter.found === 'salvaged') {
    found.set(STATE_FILE, 'state');
    // The logs' numbers follow the clock, and no entry that is ahead of this one is read or removed.
    state.historySeq = Math.max(historySeq, Date.now());
  }

  const acknowledged: Acknowledged = new Map([...counted].filter(([generation]) => generation >= journal));
  const generations = [...new Set([...present, ...acknowledged.keys()])].sort((a, b) => a - b);
  const orphans: Patch[] = [];
  for (const generation of generations) {
    const { lines, damaged } = await readJournal(disk, generation, acknowledged.get(generation));
    const failed = lines.flatMap(({ patches }) => patches.filter((each) => !applyPatch(state.tables, each)));
    for (const patch of failed) orphans.push(patch);
    // Without a state file, there is no telling which journals had been folded into it and removed.
    const wasFolded = found.get(STATE_FILE) === 'state' && !present.includes(generation);
    if (wasFolded) acknowledged.delete(generation);
    else if (damaged || failed.length > 0) found.set(journalName(generation), 'state');
    for (const [log, entry] of lines.flatMap(({ history }) => history)) addRecent(state, log, entry);
    for (const [log, through] of lines.flatMap(({ removed = [] }) => removed)) {
      addRemoval(state, log, through);
      // A compaction may have got as far as shortening its file.
      state.logBytes.delete(log);
    }
  }

  return {
    ...{ state, acknowledged, orphans },
    damaged: found,
    nextGeneration: Math.max(journal, (generations.at(-1) ?? 0) + 1),
    replayed: present.length > 0,
    knowsLogs: logBytes !== undefined,
  };
}

/** Only a compaction writes logs or removes the first journal. */
async function hasHadStateFile(disk: Disk, generations: number[], wasUsed: boolean): Promise<boolean> {
  if (generations.includes(1)) return false;
  return wasUsed || (await disk.list('history')).length > 0;
}
