import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** A path as a shell would read it. A config file, a form or a model passes `~` on as it is. */
export function expandTilde(path: string, userHome = homedir()): string {
  return path.replace(/^~(?=$|[\\/])/, () => userHome);
}

/** A path as people type or paste one: in quotes, or from `~`. */
export function typedPath(text: string): string {
  return expandTilde(text.trim().replace(/^(["'])(.*)\1$/, '$2'));
}

/** The folder that holds all of a person's data. */
export function homeFolder(env: NodeJS.ProcessEnv = process.env): string {
  return resolve(expandTilde(env.PCHAT_HOME?.trim() || '~/.persistent-chat-local'));
}

/** Where desktop apps keep their settings. */
export function applicationData({
  env = process.env,
  platform = process.platform,
  userHome = homedir(),
}): string {
  if (platform === 'darwin') return join(userHome, 'Library', 'Application Support');
  if (platform === 'win32') return resolve(env.APPDATA || join(userHome, 'AppData', 'Roaming'));
  return resolve(env.XDG_CONFIG_HOME || join(userHome, '.config'));
}

export function homePaths(home: string) {
  return {
    hubFile: join(home, 'hub.json'),
    keyFile: join(home, 'hub.key'),
    /** Present after the person has quit, so that running MCP servers do not start the hub again. */
    quitMarker: join(home, 'hub.quit'),
    locks: join(home, 'locks'),
    /** Names the holder of the lock once more, in case `locks/` is removed. */
    lockHolder: join(home, 'locks.holder'),
    /** The safety settings once more, in case `data/` is damaged. */
    safetyFile: join(home, 'safety.json'),
    data: join(home, 'data'),
    attachments: join(home, 'attachments'),
    /** Reports that agents made while no hub ran, until one has taken them. */
    unheardReports: join(home, 'unheard-reports'),
    /** Workspaces as they were when their goals were set. */
    snapshots: join(home, 'snapshots'),
    /** Each workspace's restore points. */
    points: join(home, 'restore-points'),
    /** A backup that is being unpacked. */
    restoring: join(home, 'restoring'),
    /** What each restore has replaced. */
    replaced: join(home, 'replaced'),
    /** The tray app's browser profile and its window's place. */
    appData: join(home, 'app'),
    appCopies: join(home, 'app-copies'),
    logFile: join(home, 'logs', 'hub.log'),
  };
}
