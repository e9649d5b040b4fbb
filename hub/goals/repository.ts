// The git repository of a snapshot, when it is taken and when it is restored.
import { join } from 'node:path';
import type { Git } from '../../host/git.ts';
import { writeFileAtomically } from '../../host/write-file.ts';

/** Its attributes outrank the project's, so each file is held byte for byte. */
export async function initRepository(folder: string, git: Git): Promise<void> {
  await git.run('init', '--quiet', '--template=');
  const attributes = '* -text -filter -ident !working-tree-encoding !diff\n';
  await writeFileAtomically(join(folder, 'info/attributes'), attributes);
}

/** The files' own objects may be absent. */
export async function commitIndex(git: Git): Promise<void> {
  const tree = await git.run('write-tree', '--missing-ok');
  await git.run('update-ref', 'HEAD', await git.commitTree(tree, 'Snapshot'));
}
