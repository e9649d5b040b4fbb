import { readdir, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { ToolResult } from '../../core/api/agent.ts';
import { writeFileAtomically } from '../../host/write-file.ts';

const KEEP_MS = 7 * 24 * 60 * 60_000;

/** Saves copies of the files of a hub on another machine. No hub tidies up here, so old copies go meanwhile. */
export async function saveReceivedFiles(folder: string, files: ToolResult['files'] = []): Promise<void> {
  if (files.length === 0) return;
  for (const { name, data } of files) {
    await writeFileAtomically(join(folder, basename(name)), Buffer.from(data, 'base64'));
  }
  await removeOld(folder).catch(() => {}); // Another server may be doing the same.
}

async function removeOld(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const path = join(folder, name);
    if (Date.now() - (await stat(path)).mtimeMs > KEEP_MS) await rm(path);
  }
}
