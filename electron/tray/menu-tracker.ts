import type { Menu, Tray } from 'electron';

/** The click comes after the closing, and needs its menu to be there still. */
const CLICK_MS = 100;
/** macOS reports a closing when the pointer leaves a submenu, and may then say nothing of the real one. */
const MAC_DOUBT_MS = 30_000;

/** Knows when the tray's menu may be replaced. An open one would close under the pointer, or lose its click. */
export class MenuTracker {
  mayBeOpen = false;
  readonly #onClosed: () => void;
  #closing: NodeJS.Timeout | undefined;

  constructor(tray: Tray, onClosed: () => void) {
    this.#onClosed = onClosed;
    // This comes just before the menu opens, so the person gets the current one.
    if (process.platform === 'darwin') tray.on('mouse-down', () => this.#close());
  }

  watch(menu: Menu): void {
    // On Linux the desktop draws the menu, and may never say that it has closed.
    if (process.platform === 'linux') return;
    menu.on('menu-will-show', () => {
      this.#forgetClosing();
      this.mayBeOpen = true;
    });
    menu.on('menu-will-close', () => {
      clearTimeout(this.#closing);
      this.#closing = setTimeout(
        () => this.#close(),
        process.platform === 'darwin' ? MAC_DOUBT_MS : CLICK_MS,
      );
    });
  }

  /** An item has been chosen, so a closing that was reported was the real one. */
  confirmClosing(): void {
    if (this.#closing) this.#close();
  }

  #forgetClosing(): void {
    clearTimeout(this.#closing);
    this.#closing = undefined;
  }

  #close(): void {
    this.#forgetClosing();
    this.mayBeOpen = false;
    this.#onClosed();
  }
}
