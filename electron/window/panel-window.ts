import { release } from 'node:os';
import { app, BrowserWindow, Menu, type NativeImage, nativeTheme, screen, type WebContents } from 'electron';
import { signInLink } from '../../core/api/sign-in.ts';
import { distPath } from '../../host/program.ts';
import type { Hub } from '../../hub/hub.ts';
import { Signal } from '../../hub/lib/signal.ts';
import type { Preferences } from '../state/preferences.ts';
import { GO_TO } from './channel.ts';
import { materialOf, placeWindow } from './frame.ts';
import { lockDown } from './lock-down.ts';

const EDITING = (['cut', 'copy', 'paste', 'selectAll'] as const).map((role) => ({ role }));

export type Destination =
  { session: string } | { page: 'chats' | 'connect' | 'requests'; card?: 'checklist' };

/** The panel's window. It exists only while it is open, so the app in the tray has no renderer to pay for. */
export class PanelWindow {
  /** The person has come to the window, or left it. */
  readonly seen = new Signal();
  readonly #hub: Hub;
  readonly #preferences: Preferences;
  readonly #icon: NativeImage;
  #open: { window: BrowserWindow; loaded: Promise<void> } | undefined;
  #leftAt = Date.now();

  constructor(hub: Hub, preferences: Preferences, icon: NativeImage) {
    this.#hub = hub;
    this.#preferences = preferences;
    this.#icon = icon;
    showInDock(false);
  }

  get isFocused(): boolean {
    return this.#open?.window.isFocused() ?? false;
  }

  get isInDock(): boolean {
    return process.platform === 'darwin' && this.#open !== undefined;
  }

  /** When the person last had the panel in front of them. */
  get seenAt(): number {
    return this.isFocused ? Date.now() : this.#leftAt;
  }

  open(destination?: Destination): BrowserWindow {
    showInDock(true);
    if (!this.#open) return this.#create(destination);
    const { window, loaded } = this.#open;
    const fragment = new URLSearchParams(destination).toString();
    if (fragment) void loaded.then(() => window.isDestroyed() || window.webContents.send(GO_TO, fragment));
    raise(window);
    return window;
  }

  toggle(): void {
    if (this.isFocused) void this.close();
    else this.open();
  }

  /** Resolves once the window's place is on disk. */
  close(): Promise<void> {
    if (this.#open) {
      this.#remember(this.#open.window);
      this.#open.window.close();
    }
    return this.#preferences.saved();
  }

  #create(destination: Destination | undefined): BrowserWindow {
    const { url, signIns, log } = this.#hub;
    const { bounds, maximized } = this.#preferences.current;
    const material = materialOf(process.platform, release());
    const workAreas = screen.getAllDisplays().map(({ workArea }) => workArea);
    const window = new BrowserWindow({
      ...placeWindow(bounds, workAreas, screen.getPrimaryDisplay().workArea),
      ...(material ?? { backgroundColor: nativeTheme.shouldUseDarkColors ? '#0d0e1c' : '#eceefb' }),
      minWidth: 400,
      minHeight: 480,
      icon: this.#icon,
      autoHideMenuBar: true,
      webPreferences: {
        preload: distPath('app-preload.cjs'),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        webviewTag: false,
        spellcheck: false, // It would download dictionaries.
      },
    });
    if (maximized) window.maximize();
    lockDown(window.webContents, url);
    offerEditMenu(window.webContents);

    const markSeen = (): void => {
      this.#leftAt = Date.now();
      this.seen.emit();
    };
    window.on('focus', markSeen);
    window.on('blur', markSeen);
    window.on('close', () => this.#remember(window));
    window.on('closed', () => {
      this.#open = undefined;
      showInDock(false);
    });
    // Not reloaded, which could crash again without end. The next Open makes a new window.
    window.webContents.on('render-process-gone', (_, { reason }) => {
      log.info('window gone', { reason });
      setImmediate(() => window.isDestroyed() || window.destroy());
    });

    const fragment = new URLSearchParams({ shell: material ? 'vibrancy' : 'app', ...destination });
    const loaded = window
      .loadURL(`${signInLink(url, signIns.issueTicket('browser'))}&${fragment}`)
      .catch((error: unknown) => log.error('panel not loaded', error));
    this.#open = { window, loaded };
    raise(window);
    return window;
  }

  #remember(window: BrowserWindow): void {
    void this.#preferences.change({ bounds: window.getNormalBounds(), maximized: window.isMaximized() });
  }
}

function raise(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.show();
  if (process.platform === 'darwin') app.focus({ steal: true });
}

/** `app.dock.hide()` would be ignored within a second of `show()`. */
function showInDock(isShown: boolean): void {
  if (process.platform === 'darwin') app.setActivationPolicy(isShown ? 'regular' : 'accessory');
}

/** Electron has no right-click menu of its own. */
function offerEditMenu(contents: WebContents): void {
  contents.on('context-menu', (_, { isEditable, selectionText }) => {
    if (isEditable || selectionText)
      Menu.buildFromTemplate(isEditable ? EDITING : [{ role: 'copy' }]).popup();
  });
}
