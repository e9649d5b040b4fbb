// A tab's name, from Cursor's own database. That is private to Cursor, so any trouble only means no name.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { exec } from '../../host/exec.ts';
import { applicationData } from '../../host/home.ts';

/** As much of `node:sqlite` as is used. Node 20 has neither it nor its types. */
interface Sqlite {
  DatabaseSync: new (
    path: string,
    options: { readOnly: true },
  ) => { prepare(sql: string): { get(): { name?: unknown } | undefined }; close(): void };
}

/** The newest layout first. Each goes by key, since the file can have gigabytes. */
const queriesFor = (id: string): string[] => [
  `SELECT json_extract(CAST(value AS TEXT), '$.name') AS name FROM composerHeaders WHERE composerId = '${id}'`,
  `SELECT json_extract(CAST(value AS TEXT), '$.name') AS name FROM cursorDiskKV WHERE key = 'composerData:${id}'`,
  `SELECT json_extract(chat.value, '$.name') AS name
     FROM ItemTable, json_each(CAST(ItemTable.value AS TEXT), '$.allComposers') AS chat
     WHERE ItemTable.key = 'composer.composerHeaders' AND json_extract(chat.value, '$.composerId') = '${id}'`,
];

/** By Node's own SQLite, which the app has. Under Node 20 it is by the `sqlite3` command, which a Mac has. */
async function selectName(file: string, query: string, env: NodeJS.ProcessEnv): Promise<unknown> {
  const sqlite = process.getBuiltinModule('node:sqlite') as Sqlite | undefined;
  if (!sqlite) {
    const rows = await exec('sqlite3', ['-readonly', '-json', file, query], { env, timeoutMs: 5000 });
    return JSON.parse(rows || '[]')[0]?.name;
  }
  const database = new sqlite.DatabaseSync(file, { readOnly: true });
  try {
    return database.prepare(query).get()?.name;
  } finally {
    database.close();
  }
}

export async function readTabTitle(id: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const file = join(applicationData({ env }), 'Cursor', 'User', 'globalStorage', 'state.vscdb');
  // The command takes no parameters, so only an id that is safe inside a query is looked up.
  if (!/^[\w-]+$/.test(id) || !existsSync(file)) return undefined;
  for (const query of queriesFor(id)) {
    const name = await selectName(file, query, env).catch(() => undefined);
    if (typeof name === 'string' && name.trim()) return name;
  }
  return undefined;
}
