// What a capability stores. It declares that once, and backup, restore, retention, recovery and the purge read
// the declarations, with or without a running hub. Every field is optional, and the default is the plain case.
import type { ApiError } from '../core/errors.ts';
import type { SafetyRules } from '../core/safety-settings.ts';
import type { Session } from '../core/session/session.ts';
import type { BackupWords } from '../core/wording/backup.ts';
import type { Tables } from './store/recover.ts';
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
  /** Why a session cannot be deleted now. */
  blocksDeleting?(token: string, store: Store): ApiError | undefined;
  /** Why it can neither retire nor be deleted now. */
  blocksRetiring?(token: string, store: Store): ApiError | undefined;
  /** What the person has to do after a restore to get it going again. */
  restoreSteps?(restored: RestoredData, words: BackupWords): (string | false | undefined)[];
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
  /** Each row has a log named `prefix` + key, which sweeps trim, and remove once the row has gone. */
  log?: { prefix: string; keyPattern: string; maxEntries: number };
  folder?: RowFolder;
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
