import { existsSync } from 'node:fs';

/** What the person would see or the system would have been told, as plain data for a test to read. */
export const record = {
  isReady: false,
  tray: { image: '', title: '', toolTip: '', menusSet: 0 },
  /** Each image in turn, since one may not last until the test next looks. */
  trayImages: [] as string[],
  dock: 'regular',
  clipboard: '',
  openedOutside: [] as string[],
  shownInFolder: [] as string[],
  dialogs: [] as Electron.MessageBoxOptions[],
  blockers: {} as Record<number, string>,
  loginItem: { openAtLogin: false } as Electron.Settings,
};

/** How the test has set the machine up. */
export const machine: {
  platform?: NodeJS.Platform;
  isInApplications?: boolean;
  answers?: number[];
  proxy?: string;
  refusesNotifications?: boolean;
  /** As macOS may for an app that is not notarized. */
  ignoresLoginItem?: boolean;
} = JSON.parse(process.env.STAND_IN ?? '{}');

export function requireReady(what: string): void {
  if (!record.isReady) throw new Error(`${what} cannot be used before the app is ready`);
}

export function requireFile(path: unknown): string {
  if (typeof path === 'string' && existsSync(path)) return path;
  throw new Error(`No such file: ${path}`);
}

export function eventWith<Params extends object>(params: Params): Electron.Event<Params> {
  const event = {
    ...params,
    defaultPrevented: false,
    preventDefault() {
      event.defaultPrevented = true;
    },
  };
  return event;
}
