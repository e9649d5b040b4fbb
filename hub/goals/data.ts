import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Git } from '../../host/git.ts';
import { writeFileAtomically } from '../../host/write-file.ts';
import { neededSnapshots } from '../sessions/retired.ts';
import type { Tables } from '../store/recover.ts';
import { commitIndex, initRepository } from './repository.ts';

/**
 * Makes a repository of each restored snapshot again, from its index. Every change since the goal was set
 * still shows, and one to a file that the project had not committed shows without a diff. Gives the number
 * that failed: such a goal blocks at its next verification, and can be set again.
 */
export async function rebuildSnapshots(
  folder: string,
  tables: Tables,
  relocate: (facts: object) => object,
): Promise<number> {
  // A backup may also have caught half the snapshot of a goal that was still being set.
  const needed = neededSnapshots(tables.get('goals')?.values(), tables.get('retired')?.values());
  let failed = 0;
  for (const id of await readdir(folder))
    if (needed.has(id)) await rebuild(join(folder, id), relocate).catch(() => failed++);
  return failed;
}

async function rebuild(folder: string, relocate: (facts: object) => object): Promise<void> {
  const facts = join(folder, 'facts.json');
  await writeFileAtomically(facts, JSON.stringify(relocate(JSON.parse(await readFile(facts, 'utf8')))));
  const git = new Git({ cwd: folder, gitDir: folder });
  await initRepository(folder, git);
  await commitIndex(git);
}
