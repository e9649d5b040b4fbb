import { EventEmitter } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { eventWith, machine, record } from './record.ts';

const paths: Record<string, string> = { appData: join(homedir(), '.config') };

/** Electron's lock is a socket in `userData`. Here it is a file with a pid, and a signal for a second launch. */
function requestSingleInstanceLock(): boolean {
  const lock = join(paths.userData ?? '', 'SingletonLock');
  try {
    return !process.kill(Number(readFileSync(lock, 'utf8')), 'SIGUSR2');
  } catch {
    process.on('SIGUSR2', () => app.emit('second-instance')).on('exit', () => rmSync(lock, { force: true }));
    writeFileSync(lock, String(process.pid));
    return true;
  }
}

function quit(): void {
  const event = eventWith({});
  app.emit('before-quit', event);
  if (!event.defaultPrevented) process.exit(0);
}

const ready = new Promise<void>((resolve) => setTimeout(resolve, 20)).then(() => {
  record.isReady = true;
});

export const app = Object.assign(new EventEmitter(), {
  isPackaged: true,
  whenReady: () => ready,
  requestSingleInstanceLock,
  quit,
  exit: (code) => process.exit(code),
  getPath: (name) => paths[name] ?? '',
  setPath(name, path) {
    paths[name] = path;
  },
  focus() {},
  setActivationPolicy(policy) {
    record.dock = policy;
  },
  getPreferredSystemLanguages: () => ['zh-Hans-CN', 'en-CN'],
  isInApplicationsFolder: () => machine.isInApplications ?? true,
  moveToApplicationsFolder() {
    console.log('moved to Applications');
    setImmediate(quit);
    return true;
  },
  setLoginItemSettings(settings) {
    if (!machine.ignoresLoginItem) record.loginItem = settings;
  },
  getLoginItemSettings: () => ({
    openAtLogin: record.loginItem.openAtLogin ?? false,
    wasOpenedAtLogin: false,
    status: record.loginItem.openAtLogin ? 'enabled' : 'not-registered',
    executableWillLaunchAtLogin: false,
    launchItems: [],
  }),
} satisfies Partial<Electron.App>);

process.on('SIGTERM', quit);
