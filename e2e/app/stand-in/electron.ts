// Takes the place of the `electron` module under plain Node. It records what the app asks for, keeps the rules
// that Electron documents, and lets a test act as the person over the process's IPC channel.
import { app } from './app.ts';
import { eventWith, machine, record } from './record.ts';
import { nativeTheme, notifications, powerMonitor, shortcuts } from './system.ts';
import { menus } from './tray.ts';
import { windows } from './window.ts';

export { app } from './app.ts';
export { nativeImage } from './image.ts';
export {
  clipboard,
  dialog,
  globalShortcut,
  Notification,
  nativeTheme,
  powerMonitor,
  powerSaveBlocker,
  session,
  shell,
} from './system.ts';
export { Menu, Tray } from './tray.ts';
export { BrowserWindow, screen } from './window.ts';

Object.defineProperty(process, 'platform', { value: machine.platform ?? 'linux' });
Object.defineProperty(process.versions, 'electron', { value: 'stand-in', configurable: true });

const person = {
  look: () => ({
    ...record,
    theme: nativeTheme.themeSource,
    menu: menus.tray?.template ?? [],
    menuBar: menus.bar?.template ?? [],
    windows: windows.map(({ options, url, webContents }) => ({ ...options, url, sent: webContents.sent })),
    notifications: notifications.map(({ options, isClosed }) => ({ ...options, isClosed })),
  }),
  click: (id: string) => menus.tray?.click(id),
  openMenu() {
    menus.icon?.emit('mouse-down');
    menus.tray?.emit('menu-will-show');
  },
  /** On macOS this is reported as if the whole menu had closed. */
  leaveSubmenu: () => menus.tray?.emit('menu-will-close'),
  answerWith: (...answers: number[]) => Object.assign(machine, { answers }),
  pressShortcut: () => [...shortcuts.values()][0]?.(),
  quitFromDock: () => app.quit(),
  logOut() {
    powerMonitor.emit('shutdown');
    app.quit();
  },
  closeWindow: () => windows[0]?.close(),
  moveWindow: (bounds: Electron.Rectangle) => Object.assign(windows[0]?.bounds ?? {}, bounds),
  mayFollow: (url: string, target: '_self' | '_blank') => windows[0]?.webContents.mayFollow(url, target),
  mayUse: (permission: 'media') => windows[0]?.webContents.mayUse(permission),
  clickNotification: () => notifications.at(-1)?.emit('click', eventWith({})),
  pressInNotification(text: string) {
    const last = notifications.at(-1);
    const actionIndex = last?.options.actions?.findIndex((action) => action.text === text) ?? -1;
    last?.emit(
      'action',
      eventWith<Electron.NotificationActionEventParams>({ actionIndex, selectionIndex: -1 }),
    );
  },
  replyToNotification: (reply: string) =>
    notifications.at(-1)?.emit('reply', eventWith<Electron.NotificationReplyEventParams>({ reply })),
  /** The wall clock moves on while timers stand still. */
  sleepFor(sleptMs: number) {
    const { now } = Date;
    Date.now = () => now() + sleptMs;
    powerMonitor.emit('resume');
  },
};

process.on('message', async ({ id, act, args }: { id: number; act: keyof typeof person; args: never[] }) => {
  try {
    process.send?.({ id, result: await Reflect.apply(person[act], person, args) });
  } catch (error) {
    process.send?.({ id, error: String(error) });
  }
});
