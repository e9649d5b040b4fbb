// Setting up the git repository of a snapshot, when it is taken and when it is restored.
import { join } from 'node:path';
import { writeFileAtomically } from '../../host/write-file.ts';

/** Runs git in the repository, and gives what it prints. */
type Run = (args: string[]) => Promise<string>;

/** Points git at `folder`, and keeps the machine's and the person's settings out. */
export function repositoryEnv(folder: string): NodeJS.ProcessEnv {
  return { GIT_DIR: folder, GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: join(folder, 'no-config') };
}

/** Its attributes outrank the project's, so no filter of the project runs. */
export async function initRepository(folder: string, run: Run): Promise<void> {
  await run(['init', '--quiet', '--template=']);
  const attributes = '* -text -filter -ident !working-tree-encoding !diff\n';
  await writeFileAtomically(join(folder, 'info/attributes'), attributes);
}

/** The files' own objects may be absent. */
export async function commitIndex(run: Run): Promise<void> {
  const tree = await run(['write-tree', '--missing-ok']);
  const author = ['-c', 'user.name=pchat', '-c', 'user.email=pchat@localhost'];
  const commit = await run([...author, 'commit-tree', '-m', 'Snapshot', tree.trim()]);
  await run(['update-ref', 'HEAD', commit.trim()]);
}
