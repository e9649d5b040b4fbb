// What a capability stores. It declares that once, and backup, restore, retention, recovery and the purge read
// the declarations, with or without a running hub. Every field is optional, and the default is the plain case.
import type { ApiError } from '../core/errors.ts';
import { isRecord } from '../core/json.ts';
import type { Localized } from '../core/language.ts';
import { type SafetyRules, SESSION_SAFETY, SETTINGS_SAFETY } from '../core/safety-settings.ts';
import type { Session } from '../core/session/session.ts';
import { TIMELINE_LOG } from '../core/session/state.ts';
import type { Tables } from './store/journal.ts';
import { RETIRED_LOG } from './store/retired-records.ts';
import type { Store } from './store/store.ts';

export interface DataDeclaration {
  /** Every table that it opens, by name. */
  tables?: Record<string, TableData>;
  /** The prefix of each log that is named PREFIX + token. They are deleted with the session. */
  sessionLogs?: string[];
  /** By path in the home. */
  files?: Record<string, FileData>;
  /** What `pchat uninstall --purge` removes, where a hub or one of `signs` shows that the home is ours. */
  purge?: { names: FileNames; signs?: Record<string, RegExp> };
  /** What is still set up, and how to undo it, while that has to come before a purge. */
  blocksPurge?(env: NodeJS.ProcessEnv): Promise<string | undefined>;
  /** Ends what would outlive its files. The hub has stopped by then. */
  beforePurge?(home: string): Promise<void>;
  /** Why a session cannot be deleted now. */
  blocksDeleting?(token: string, store: Store): ApiError | undefined;
  /** Why it can neither retire nor be deleted now. */
  blocksRetiring?(token: string, store: Store): ApiError | undefined;
  /** What the person has to do after a restore to get it going again. */
  restoreSteps?(restored: RestoredData): Localized[];
}

/** By default, a table is backed up and restored as it is. Its rows come here as stored, unchecked. */
export interface TableData {
  /** Its key is a session's token. The row retires, comes back and is deleted with the session. */
  perSession?: true;
  /** It describes this machine, so no backup has it and a restore leaves it in place. */
  local?: true;
  /** The hub's own counters and marks, which a restore replaces without asking. */
  bookkeeping?: true;
  /** A backup is not overwritten while it has a row that the home lacks. */
  userMade?: true;
  /** The values that neither damage nor a restore may loosen. */
  safety?: SafetyRules;
  /** The row without its secrets. */
  onBackup?(row: Row): unknown;
  /** The row as it comes back, or undefined to drop it. It must give the same each time. */
  onRestore?(row: Row, restoring: Restoring, key: string): unknown;
  /** A restored session that has a row here. */
  onRestoreSession?(session: Session, restoring: Restoring): Session;
  /** The row after damage that may have lost changes to it. */
  onDamage?(row: Row): unknown;
  /** For a key that holds a token among other things. The row goes once that session is deleted. */
  sessionOf?(key: string): string | undefined;
  /** Rows with any other key go when sessions retire or are deleted. */
  keysInUse?(live: Session[]): unknown[];
  log?: RowLog;
  folder?: RowFolder;
}

/** A log for each row, named `prefix` + key. Sweeps trim it, and remove it once the row has gone. */
interface RowLog {
  prefix: string;
  keyPattern: string;
  maxEntries: number;
}

/** A folder that a row of a `perSession` table owns. Sweeps remove those that no row has. */
export interface RowFolder {
  /** One of `files`. */
  parent: string;
  namePattern: string;
  nameOf(row: Row): string | undefined;
  /** The field that keeps the name for a session that has retired, or is being deleted. */
  field: string;
  /** Makes a restored one usable. */
  rebuild?(path: string, restoring: Restoring): Promise<void>;
}

export interface FileData {
  /** A glob, from the home, for the files that a backup has. No hidden file matches. */
  backup?: string;
  /** Rows depend on it, so a restore replaces it whole. Otherwise only the files in the backup are replaced. */
  withTables?: true;
  /** A backup is not overwritten, and the mirror keeps its files, when the home has lost them. */
  userMade?: true;
  /** Rows hold paths into it, which `relocate` points at the restored home. */
  relocated?: true;
  /** The content for a backup, without its secrets. */
  read?(home: string): Promise<Buffer | undefined>;
  /** Edits the copy under `unpacked` wherever the home's is stricter, and names those settings. */
  keepStricter?(home: string, unpacked: string): Promise<string[]>;
}

type Row = Record<string, unknown>;

/** The entries of a folder, by a pattern for the whole name: `true` for all that is in one. */
export interface FileNames {
  [pattern: string]: FileNames | FileNames[] | true;
}

export interface Restoring {
  catalog: DataCatalog;
  /** When the backup was made. */
  createdAt: number;
  /** As they are in the backup. */
  tables: Tables;
  relocate<Value>(value: Value): Value;
}

export interface RestoredData {
  /** As they were in the backup. */
  tables: Tables;
  /** Those of `files` that were replaced, but for the ones `withTables`. */
  places: string[];
  /** How many of the rows' folders could not be rebuilt. */
  brokenFolders: number;
}

/** What every hub has, whatever its capabilities. */
const CORE: DataDeclaration = {
  tables: {
    sessions: { perSession: true, safety: SESSION_SAFETY },
    retired: {},
    deletions: {},
    attachments: { bookkeeping: true },
    replyIds: { bookkeeping: true, sessionOf: (key) => key.split(' ', 1)[0] },
    roundsByDay: { bookkeeping: true },
    holdLimits: { bookkeeping: true },
    settings: { userMade: true, safety: SETTINGS_SAFETY },
    notices: { local: true },
  },
  sessionLogs: ['', RETIRED_LOG, TIMELINE_LOG],
  files: { attachments: { backup: 'attachments/!(received)/*', withTables: true, userMade: true } },
};

/** All the declarations together. */
export class DataCatalog {
  readonly declared: DataDeclaration[];
  readonly tables: Map<string, TableData>;
  readonly files: (FileData & { place: string })[];
  readonly folders: (RowFolder & { table: string })[];
  readonly rowLogs: (RowLog & { table: string })[];
  readonly sessionTables: string[];
  readonly sessionLogs: string[];
  /** By table. */
  readonly safety: Record<string, SafetyRules>;

  constructor(declared: DataDeclaration[]) {
    this.declared = [CORE, ...declared];
    const tables = this.declared.flatMap((each) => Object.entries(each.tables ?? {}));
    const files = this.declared.flatMap((each) => Object.entries(each.files ?? {}));
    this.tables = new Map(tables);
    this.files = files.map(([place, file]) => ({ ...file, place }));
    this.folders = tables.flatMap(([table, { folder }]) => (folder ? { ...folder, table } : []));
    this.rowLogs = tables.flatMap(([table, { log }]) => (log ? { ...log, table } : []));
    this.sessionTables = tables.flatMap(([table, { perSession }]) => (perSession ? table : []));
    this.sessionLogs = this.declared.flatMap((each) => each.sessionLogs ?? []);
    this.safety = Object.fromEntries(
      tables.flatMap(([table, { safety }]) => (safety ? [[table, safety]] : [])),
    );
  }

  /** A table of a later release counts as the plain case. */
  table(name: string): TableData {
    return this.tables.get(name) ?? {};
  }

  /** The declared place that a path in the home is, or is under. */
  placeOf(path: string): (FileData & { place: string }) | undefined {
    return this.files.find(({ place }) => `${path}/`.startsWith(`${place}/`));
  }

  /** By `field`, the folders that a session's rows own. */
  foldersOf(rowOf: (table: string) => unknown): Record<string, string | undefined> {
    return Object.fromEntries(this.folders.map((each) => [each.field, folderName(each, rowOf(each.table))]));
  }

  blocksRetiring(token: string, store: Store): ApiError | undefined {
    return this.declared.map((each) => each.blocksRetiring?.(token, store)).find(Boolean);
  }

  blocksDeleting(token: string, store: Store): ApiError | undefined {
    const reasons = this.declared.map((each) => each.blocksDeleting?.(token, store));
    return this.blocksRetiring(token, store) ?? reasons.find(Boolean);
  }
}

export function folderName({ nameOf }: RowFolder, row: unknown): string | undefined {
  return isRecord(row) ? nameOf(row) : undefined;
}

/** The names that these rows of the folder's own table, and of `retired`, still need. */
export function foldersInUse(
  folder: RowFolder,
  rows: Iterable<unknown> = [],
  retired: Iterable<unknown> = [],
): Set<unknown> {
  return new Set([
    ...[...rows].map((row) => folderName(folder, row)),
    ...[...retired].map((row) => isRecord(row) && row[folder.field]),
  ]);
}
