// OpenCode loads the plugin from our home, since the app's own folder moves with each update.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { distPath } from '../../host/program.ts';
import { writeFileAtomically } from '../../host/write-file.ts';

const BUNDLE = 'opencode-plugin.mjs';

export const pluginCopyPath = (home: string): string => join(home, 'bin', BUNDLE);

/** Makes the copy this version's. With `onlyIfThere`, a home that has none gets none. */
export async function copyPlugin(home: string, { onlyIfThere = false } = {}): Promise<void> {
  const before = await readFile(pluginCopyPath(home), 'utf8').catch(() => undefined);
  if (before === undefined && onlyIfThere) return;
  const bundle = await readFile(distPath(BUNDLE), 'utf8');
  if (bundle !== before) await writeFileAtomically(pluginCopyPath(home), bundle, { mode: 0o600 });
}
