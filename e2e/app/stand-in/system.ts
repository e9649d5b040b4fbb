import { EventEmitter } from 'node:events';
import { eventWith, machine, record, requireFile, requireReady } from './record.ts';

export const notifications: Notification[] = [];

let isAllowed = false;

/** macOS asks the person at the first use of any part of the class, and their answer comes later. */
function askPermission(): true {
  setImmediate(() => {
    isAllowed = !machine.refusesNotifications;
  });
  return true;
}

export class Notification extends EventEmitter implements Pick<Electron.Notification, 'show' | 'close'> {
  static isSupported: typeof Electron.Notification.isSupported = askPermission;
  readonly options: Electron.NotificationConstructorOptions;
  isClosed = false;

  constructor(options: Electron.NotificationConstructorOptions) {
    super();
    requireReady('Notification');
    askPermission();
    this.options = options;
  }

  show(): void {
    if (isAllowed || process.platform !== 'darwin') notifications.push(this);
    else setImmediate(() => this.emit('failed', eventWith({}), 'Notifications are not allowed'));
  }

  close(): void {
    this.isClosed = true;
  }
}

export const dialog = {
  async showMessageBox(
    first: Electron.BaseWindow | Electron.MessageBoxOptions,
    sheet?: Electron.MessageBoxOptions,
  ) {
    requireReady('dialog');
    const options = sheet ?? (first as Electron.MessageBoxOptions);
    if (process.platform === 'darwin' && !sheet && record.tray.image) {
      throw new Error('A dialog with no window would stop the hub until it was closed');
    }
    record.dialogs.push(options);
    const answer = options.buttons ? machine.answers?.shift() : 0;
    return { response: answer ?? options.cancelId ?? 0, checkboxChecked: false };
  },
  showErrorBox: (title, content) => console.log(`${title}: ${content}`),
} satisfies Partial<Electron.Dialog>;

export const shell = {
  openExternal: async (url) => void record.openedOutside.push(url),
  showItemInFolder: (path) => void record.shownInFolder.push(requireFile(path)),
} satisfies Partial<Electron.Shell>;

export const clipboard = {
  async writeText(text) {
    record.clipboard = text;
  },
} satisfies Partial<Electron.Clipboard>;

export const shortcuts = new Map<string, () => void>();

export const globalShortcut = {
  register(accelerator, callback) {
    requireReady('globalShortcut');
    return shortcuts.set(accelerator, callback).has(accelerator);
  },
  isRegistered: (accelerator) => shortcuts.has(accelerator),
  unregisterAll: () => shortcuts.clear(),
} satisfies Partial<Electron.GlobalShortcut>;

let nextBlocker = 0;

export const powerSaveBlocker = {
  start(type) {
    record.blockers[nextBlocker] = type;
    return nextBlocker++;
  },
  stop: (id) => delete record.blockers[id],
} satisfies Partial<Electron.PowerSaveBlocker>;

export const powerMonitor = new EventEmitter();

export const nativeTheme: Pick<Electron.NativeTheme, 'themeSource' | 'shouldUseDarkColors'> = {
  themeSource: 'system',
  shouldUseDarkColors: false,
};

export const session = { defaultSession: { resolveProxy: async () => machine.proxy ?? 'DIRECT' } };
