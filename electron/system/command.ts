import { access, constants, lstat, mkdir, readFile, readlink, symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';
import { launcherPath, launcherText } from '../../host/launcher.ts';
import { writeFileAtomically } from '../../host/write-file.ts';

interface InstalledCommand {
  path: string;
  folder: string;
  isOnPath: boolean;
  /** False when something else had the name, and still has it. */
  isOurs: boolean;
}

/** Folders that need no password, best first. */
function candidates(): [string, ...string[]] {
  if (process.platform === 'win32') {
    return [
      join(process.env.LOCALAPPDATA ?? join(homedir(), 'AppData', 'Local'), 'Microsoft', 'WindowsApps'),
    ];
  }
  const homebrew = process.platform === 'darwin' ? ['/opt/homebrew/bin', '/usr/local/bin'] : [];
  return [join(homedir(), '.local', 'bin'), join(homedir(), 'bin'), ...homebrew];
}

async function chooseFolder(): Promise<{ folder: string; isOnPath: boolean }> {
  const searched = (process.env.PATH ?? '').split(delimiter).map((folder) => resolve(folder));
  for (const folder of candidates().filter((each) => searched.includes(each))) {
    await mkdir(folder, { recursive: true }).catch(() => {});
    const isWritable = await access(folder, constants.W_OK).then(
      () => true,
      () => false,
    );
    if (isWritable) return { folder, isOnPath: true };
  }
  return { folder: candidates()[0], isOnPath: false };
}

/** Puts `pchat` on the PATH, as a pointer to the launcher, so that it follows the app when that moves. */
export async function installCommand(home: string): Promise<InstalledCommand> {
  const launcher = launcherPath(home);
  const place = await chooseFolder();
  const path = join(place.folder, basename(launcher));
  const isFree = !(await lstat(path).catch(() => undefined));
  await mkdir(place.folder, { recursive: true });

  if (process.platform === 'win32') {
    // A symbolic link would take an administrator.
    const text = launcherText(home, { own: { command: launcher, args: [], env: {} } });
    if (isFree) await writeFileAtomically(path, text);
    return { ...place, path, isOurs: (await readFile(path, 'utf8')) === text };
  }
  if (isFree) await symlink(launcher, path);
  return { ...place, path, isOurs: (await readlink(path).catch(() => '')) === launcher };
}
