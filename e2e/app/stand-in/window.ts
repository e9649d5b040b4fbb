import { EventEmitter } from 'node:events';
import { app } from './app.ts';
import { nameOfImage } from './image.ts';
import { eventWith, requireFile, requireReady } from './record.ts';

type Session = Pick<Electron.Session, 'setPermissionCheckHandler' | 'setPermissionRequestHandler'>;
type OpenHandler = Parameters<Electron.WebContents['setWindowOpenHandler']>[0];

class WebContents
  extends EventEmitter
  implements Pick<Electron.WebContents, 'send' | 'setWindowOpenHandler'>
{
  readonly sent: unknown[][] = [];
  #onOpen: OpenHandler = () => ({ action: 'allow' });
  #onPermission: Parameters<Session['setPermissionRequestHandler']>[0] = null;
  readonly session: Session = {
    setPermissionCheckHandler() {},
    setPermissionRequestHandler: (handler) => {
      this.#onPermission = handler;
    },
  };

  send(channel: string, ...args: unknown[]): void {
    this.sent.push([channel, ...args]);
  }

  setWindowOpenHandler(handler: OpenHandler): void {
    this.#onOpen = handler;
  }

  /** Whether the page may go to `url`, in this window or in a new one. */
  mayFollow(url: string, target: '_self' | '_blank'): boolean {
    if (target === '_blank') return this.#onOpen({ url } as Electron.HandlerDetails).action === 'allow';
    const event = eventWith<Partial<Electron.WebContentsWillNavigateEventParams>>({ url, isMainFrame: true });
    this.emit('will-navigate', event);
    return !event.defaultPrevented;
  }

  mayUse(permission: 'media' | 'clipboard-read' | 'clipboard-sanitized-write'): Promise<boolean> {
    const details = { isMainFrame: true, requestingUrl: '' };
    return new Promise((answer) =>
      this.#onPermission ? this.#onPermission(this as never, permission, answer, details) : answer(true),
    );
  }
}

type Used =
  | 'loadURL'
  | 'show'
  | 'close'
  | 'isFocused'
  | 'isDestroyed'
  | 'isMinimized'
  | 'isMaximized'
  | 'getNormalBounds';

export const windows: BrowserWindow[] = [];

export class BrowserWindow extends EventEmitter implements Pick<Electron.BrowserWindow, Used> {
  readonly webContents = new WebContents();
  readonly options: Electron.BrowserWindowConstructorOptions;
  bounds: Electron.Rectangle;
  url = '';
  #hasFocus = false;

  constructor(options: Electron.BrowserWindowConstructorOptions) {
    super();
    requireReady('BrowserWindow');
    nameOfImage(options.icon);
    requireFile(options.webPreferences?.preload);
    const { x = 0, y = 0, width = 800, height = 600 } = options;
    this.bounds = { x, y, width, height };
    this.options = options;
    windows.push(this);
  }

  async loadURL(url: string): Promise<void> {
    this.url = url;
  }

  show(): void {
    this.setFocus(true);
  }

  setFocus(hasFocus: boolean): void {
    this.#hasFocus = hasFocus;
    this.emit(hasFocus ? 'focus' : 'blur');
  }

  close(): void {
    const event = eventWith({});
    this.emit('close', event);
    if (event.defaultPrevented) return;
    windows.splice(windows.indexOf(this), 1);
    this.emit('closed');
    if (windows.length === 0 && !app.emit('window-all-closed')) app.quit();
  }

  isFocused = () => this.#hasFocus;
  isDestroyed = () => !windows.includes(this);
  isMinimized = () => false;
  isMaximized = () => false;
  getNormalBounds = () => this.bounds;
}

const display = { workArea: { x: 0, y: 25, width: 1920, height: 1055 } } as Electron.Display;

export const screen = {
  getAllDisplays: () => [display],
  getPrimaryDisplay: () => display,
} satisfies Partial<Electron.Screen>;
