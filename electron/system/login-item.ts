import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { app } from 'electron';
import { wrapperFile } from '../../host/lasting-copy.ts';
import { writeFileAtomically } from '../../host/write-file.ts';

const HIDDEN = '--hidden';

/** Windows knows its entry by both of these. macOS ignores them. */
const command = () => ({ path: wrapperFile(process.execPath) ?? process.execPath, args: [HIDDEN] });

/** On Linux, where Electron has no login items, `appData` is the XDG config folder. */
const autostartFile = (): string => join(app.getPath('appData'), 'autostart', 'persistent-chat.desktop');

export function wasOpenedAtLogin(): boolean {
  if (process.argv.includes(HIDDEN)) return true;
  return process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin;
}

/** Undefined when run from source, since the system would start a bare Electron. */
export function startsAtLogin(): boolean | undefined {
  if (!app.isPackaged) return undefined;
  return process.platform === 'linux'
    ? existsSync(autostartFile())
    : app.getLoginItemSettings(command()).openAtLogin;
}

/** macOS may ignore an app that is not notarized, and say nothing. */
export async function setStartAtLogin(openAtLogin: boolean): Promise<'set' | 'needs-approval' | 'ignored'> {
  const { path, args } = command();
  if (process.platform !== 'linux') {
    app.setLoginItemSettings({ openAtLogin, path, args });
    if (openAtLogin && app.getLoginItemSettings().status === 'requires-approval') return 'needs-approval';
    return startsAtLogin() === openAtLogin ? 'set' : 'ignored';
  }
  if (openAtLogin) await writeFileAtomically(autostartFile(), desktopEntry([path, ...args]), { mode: 0o644 });
  else await rm(autostartFile(), { force: true });
  return 'set';
}

/** An autostart entry, as the freedesktop.org Desktop Entry specification has it. */
export function desktopEntry(command: string[]): string {
  // Quoted for the Exec key first, and then escaped again as any string value is.
  const quoted = command.map((word) => `"${word.replace(/["`$\\]/g, '\\$&')}"`).join(' ');
  const exec = quoted.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('%', '%%');
  return `[Desktop Entry]\nType=Application\nName=Persistent Chat\nName[zh_CN]=可持续对话\nExec=${exec}\n`;
}
