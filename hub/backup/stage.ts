import { cp, mkdir, realpath, rm } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { homePaths } from '../../host/home.ts';
import { writeFileAtomically } from '../../host/write-file.ts';
import type { DataCatalog } from '../data.ts';
import { folderDisk, ifMissing } from '../store/disk.ts';
import { FORMAT } from '../store/format.ts';
import { HistoryFiles } from '../store/history.ts';
import type { Tables } from '../store/journal.ts';
import { StateFileAdapter } from '../store/state-file.ts';
import { rowsIn } from '../store/table.ts';
import type { BackupSource, Manifest } from './contents.ts';
import { restoredEntry, restoringTo } from './restore-rows.ts';

/** Always replaced as one, since the rows name the files. */
export function statePlaces({ files }: DataCatalog): string[] {
  return ['data', ...files.flatMap(({ place, withTables }) => (withTables ? place : []))];
}

/** A backup, unpacked beside the data that it is to replace. Its tables are not on disk yet. */
export interface Staged {
  catalog: DataCatalog;
  folder: string;
  about: Manifest;
  tables: Tables;
  entries: number;
  files: Set<string>;
}

export async function stage(catalog: DataCatalog, home: string, source: BackupSource): Promise<Staged> {
  const folder = homePaths(home).restoring;
  await rm(folder, { recursive: true, force: true });
  for (const place of statePlaces(catalog))
    await mkdir(join(folder, place), { recursive: true, mode: 0o700 });
  const history = new HistoryFiles(folderDisk(homePaths(folder).data), () => {});
  const staged: Omit<Staged, 'about'> = { catalog, folder, tables: new Map(), entries: 0, files: new Set() };
  const about = await source(catalog, async (chunk, about) => {
    if (chunk.kind === 'rows') {
      const rows = rowsIn(staged.tables, chunk.table);
      for (const [key, row] of chunk.rows) rows.set(key, row);
    } else if (chunk.kind === 'entries') {
      const restoring = restoringTo(catalog, home, about, staged.tables);
      const entries = chunk.entries.map((entry) => restoredEntry(chunk.log, entry, restoring));
      await history.append(chunk.log, entries);
      staged.entries += chunk.entries.length;
    } else {
      await writeFileAtomically(join(folder, chunk.path), chunk.content);
      staged.files.add(chunk.path);
    }
  });
  return { ...staged, about };
}

/** Copies in whatever else the person keeps in a folder that is to be replaced, such as notes or a `.git`. */
export async function keepOtherFiles({ folder, files }: Staged, home: string, place: string): Promise<void> {
  const from = await realpath(join(home, place)).catch(ifMissing);
  const filter = (_: string, to: string): boolean => !files.has(relative(folder, to).replaceAll(sep, '/'));
  const options = { filter, recursive: true, verbatimSymlinks: true, preserveTimestamps: true };
  if (from) await cp(from, join(folder, place), options);
}

export function writeTables({ folder, about }: Staged, tables: Tables): Promise<void> {
  return new StateFileAdapter(folderDisk(homePaths(folder).data)).write({
    format: FORMAT,
    journal: 1,
    historySeq: about.historySeq,
    tables: Object.fromEntries([...tables].map(([name, rows]) => [name, [...rows]])),
  });
}
