import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { writeIn } from '../../e2e/backup/support.ts';
import { CATALOG } from '../capabilities.ts';
import { folderDisk } from '../store/disk.ts';
import { Store } from '../store/store.ts';
import { backUp as backUpWith } from './back-up.ts';
import { restore as restoreWith } from './restore.ts';
import { StoreView } from './store-view.ts';

export const backUp = backUpWith.bind(null, CATALOG);
export const restore = restoreWith.bind(null, CATALOG);

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'pchat-backup-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function openStore(home, options = {}) {
  const fail = (error) => {
    throw error;
  };
  return Store.open({
    disk: folderDisk(join(home, 'data')),
    sessionTables: CATALOG.sessionTables,
    onDamage: fail,
    onCompactionError: fail,
    ...options,
  });
}

export async function homeWith(texts) {
  const home = scratchFolder();
  const store = await openStore(home);
  for (const text of texts) {
    store.uncheckedTable('a later table').set(text, { text });
    store.append('a/log', { at: 1, text });
  }
  await store.close();
  writeIn(home, `attachments/ct_1/${texts[0]}.txt`, texts[0]);
  return home;
}

/** A goal under way, with what a backup carries of its snapshot. Gives a function that ends it as a hub does. */
export async function addGoal(home, store) {
  const goals = store.uncheckedTable('goals');
  writeIn(home, 'snapshots/first/facts.json', '{}');
  goals.set('ct_1', { id: 'first' });
  await store.saved();
  return async (next) => {
    goals.set('ct_1', next);
    await store.saved();
    rmSync(join(home, 'snapshots/first'), { recursive: true });
  };
}

export const fileOf = async (home) => (await backUp(home, join(scratchFolder(), 'backup'))).file;

/** All that a home's store holds, as plain data. */
export async function contentsOf(home) {
  const view = await StoreView.read(join(home, 'data'));
  const tables = [...view.tables].filter(([name, rows]) => name !== 'mirror' && rows.size > 0);
  const logs = {};
  for (const log of await view.logs()) {
    for await (const entry of view.entries(log)) {
      logs[log] ??= [];
      logs[log].push(entry);
    }
  }
  return { tables: Object.fromEntries(tables.map(([name, rows]) => [name, [...rows]])), logs };
}
