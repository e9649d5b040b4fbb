import { globalShortcut, Menu, Tray } from 'electron';
import type { Cancel } from '../../hub/lib/clock.ts';
import type { Icons } from '../icons.ts';
import { startsAtLogin } from '../system/login-item.ts';
import { SHORTCUT } from '../window/keys.ts';
import type { AppParts } from './actions.ts';
import { iconName, trayIconOf } from './icon.ts';
import { menuOf } from './menu.ts';

export function showTray({ live, link, panel, actions }: AppParts, icons: Icons): Cancel {
  const { platform } = process;
  const tray = new Tray(icons(iconName({ state: 'idle', count: 0 }, platform)));
  const shortcut = globalShortcut.isRegistered(SHORTCUT) ? SHORTCUT : undefined;
  let atLogin = startsAtLogin();
  let shownIcon = '';
  let shownMenu = '';
  const tracker = trackMenu(tray, refresh);

  function showIcon(): void {
    const { words } = live;
    const icon = trayIconOf(live.sessions, link.state, panel.seenAt, live.requests);
    const tip = icon.count > 0 ? `${words.product} · ${words.waitingForYou(icon.count)}` : words.product;
    if (shownIcon === icon.state + tip) return;
    shownIcon = icon.state + tip;
    tray.setImage(icons(iconName(icon, platform)));
    tray.setToolTip(tip);
    if (platform === 'darwin')
      tray.setTitle(icon.count > 0 ? String(icon.count) : '', { fontType: 'monospacedDigit' });
  }

  function showMenu(): void {
    const { sessions, requests, settings, language } = live;
    const desktop = { link: link.state, seenAt: panel.seenAt, startsAtLogin: atLogin, shortcut };
    const template = menuOf({ sessions, requests, settings, language, ...desktop }, actions);
    const json = JSON.stringify(template);
    if (json === shownMenu) return;
    shownMenu = json;
    const menu = Menu.buildFromTemplate(template);
    tracker.watch(menu);
    tray.setContextMenu(menu);
  }

  function refresh(): void {
    if (tray.isDestroyed()) return;
    showIcon();
    if (!tracker.mayBeOpen()) showMenu();
  }

  // On macOS a click opens the menu.
  if (platform !== 'darwin') tray.on('click', () => panel.open());
  live.follow(refresh);
  link.changed.subscribe(refresh);
  panel.seen.subscribe(refresh);
  actions.finished.subscribe(() => {
    // Electron moves a tick by itself on a click, whether or not the action changed anything.
    shownMenu = '';
    atLogin = startsAtLogin();
    tracker.confirmClosing();
    refresh();
  });
  return () => tray.destroy();
}

/** The click comes after the closing, and needs its menu to be there still. */
const CLICK_MS = 100;
/** macOS reports a closing when the pointer leaves a submenu, and may then say nothing of the real one. */
const MAC_DOUBT_MS = 30_000;

/** Knows when the tray's menu may be replaced. An open one would close under the pointer, or lose its click. */
function trackMenu(tray: Tray, onClosed: () => void) {
  let mayBeOpen = false;
  let closing: NodeJS.Timeout | undefined;

  function setOpen(isOpen: boolean): void {
    clearTimeout(closing);
    closing = undefined;
    mayBeOpen = isOpen;
    if (!isOpen) onClosed();
  }

  // This comes just before the menu opens, so the person gets the current one.
  if (process.platform === 'darwin') tray.on('mouse-down', () => setOpen(false));
  return {
    mayBeOpen: (): boolean => mayBeOpen,
    watch(menu: Menu): void {
      // On Linux the desktop draws the menu, and may never say that it has closed.
      if (process.platform === 'linux') return;
      menu.on('menu-will-show', () => setOpen(true));
      menu.on('menu-will-close', () => {
        clearTimeout(closing);
        closing = setTimeout(() => setOpen(false), process.platform === 'darwin' ? MAC_DOUBT_MS : CLICK_MS);
      });
    },
    /** An item has been chosen, so a closing that was reported was the real one. */
    confirmClosing(): void {
      if (closing) setOpen(false);
    },
  };
}
