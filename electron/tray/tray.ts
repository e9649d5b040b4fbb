import { globalShortcut, Menu, Tray } from 'electron';
import type { Cancel } from '../../hub/lib/clock.ts';
import type { Icons } from '../icons.ts';
import type { Supervisor } from '../link/supervisor.ts';
import type { LiveState } from '../state/live-state.ts';
import { startsAtLogin } from '../system/login-item.ts';
import { SHORTCUT } from '../window/keys.ts';
import type { PanelWindow } from '../window/panel-window.ts';
import type { Actions } from './actions.ts';
import { iconName, trayIconOf } from './icon.ts';
import { menuOf } from './menu.ts';
import { MenuTracker } from './menu-tracker.ts';

interface Parts {
  live: LiveState;
  link: Supervisor;
  panel: PanelWindow;
  actions: Actions;
  icons: Icons;
}

export function showTray({ live, link, panel, actions, icons }: Parts): Cancel {
  const { platform } = process;
  const tray = new Tray(icons(iconName({ state: 'idle', count: 0 }, platform)));
  const shortcut = globalShortcut.isRegistered(SHORTCUT) ? SHORTCUT : undefined;
  let atLogin = startsAtLogin();
  let shownIcon = '';
  let shownMenu = '';
  const tracker = new MenuTracker(tray, refresh);

  function showIcon(): void {
    const { words } = live;
    const icon = trayIconOf(live.sessions, link.state, panel.seenAt);
    const tip = icon.count > 0 ? `${words.product} · ${words.waitingForYou(icon.count)}` : words.product;
    if (shownIcon === icon.state + tip) return;
    shownIcon = icon.state + tip;
    tray.setImage(icons(iconName(icon, platform)));
    tray.setToolTip(tip);
    if (platform === 'darwin')
      tray.setTitle(icon.count > 0 ? String(icon.count) : '', { fontType: 'monospacedDigit' });
  }

  function showMenu(): void {
    const { sessions, settings, language } = live;
    const state = {
      sessions,
      settings,
      language,
      link: link.state,
      seenAt: panel.seenAt,
      startsAtLogin: atLogin,
      shortcut,
    };
    const template = menuOf(state, actions);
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
    if (!tracker.mayBeOpen) showMenu();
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
