import { existsSync } from 'node:fs';
import { readdir, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { recordsFolder } from '../../clients/install/records.ts';
import { homePaths } from '../../host/home.ts';
import { launcherPath } from '../../host/launcher.ts';
import { brainPaths } from '../../hub/brain/paths.ts';
import { stopHubOf } from '../../hub/lifecycle/stop-running.ts';
import { endTmuxOf } from '../../hub/terminals/end-all.ts';

/** Deletes what we keep in the home, and returns the names of whatever else is there. */
export async function purge(home: string): Promise<string[]> {
  await stopHubOf(home);
  await endTmuxOf(home);
  const paths = homePaths(home);
  const ours = [
    ...Object.values(paths),
    ...[paths.logFile, brainPaths(home).log].flatMap((log) => [log, `${log}.1`, `${log}.2`]),
    // Not the runs' worktrees, which may hold work that is committed nowhere.
    ...['secrets', 'terminals', 'brain'].map((name) => join(home, name)),
    launcherPath(home),
    recordsFolder(home),
  ];
  for (const path of ours) await rm(path, { recursive: true, force: true });
  for (const folder of [...ours.map((path) => dirname(path)), home]) await rmdir(folder).catch(() => {});
  return existsSync(home) ? readdir(home) : [];
}
