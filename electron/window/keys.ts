import { globalShortcut, Menu, type MenuItemConstructorOptions } from 'electron';
import type { Cancel } from '../../hub/lib/clock.ts';
import type { Log } from '../../hub/log.ts';
import type { LiveState } from '../state/live-state.ts';
import type { Actions } from '../tray/actions.ts';
import type { PanelWindow } from './panel-window.ts';

/** Three modifiers, because a global shortcut is taken away from every editor. */
export const SHORTCUT = 'CommandOrControl+Alt+Shift+P';

interface Parts {
  live: LiveState;
  panel: PanelWindow;
  actions: Actions;
  log: Log;
}

/** The global shortcut, and the menu bar, without which macOS has no copy or paste keys. */
export function installKeys({ live, panel, actions, log }: Parts): Cancel {
  if (!globalShortcut.register(SHORTCUT, () => panel.toggle())) log.info('shortcut taken', { SHORTCUT });

  let language: string | undefined;
  live.follow(() => {
    if (language === live.language) return;
    language = live.language;
    const { product, quit } = live.words;
    const hiding: MenuItemConstructorOptions[] =
      process.platform === 'darwin' ? [{ role: 'about' }, { role: 'hide' }, { role: 'hideOthers' }] : [];
    const menu = Menu.buildFromTemplate([
      {
        label: product,
        submenu: [
          ...hiding,
          { role: 'close' },
          // Not the `quit` role, which outside macOS would skip the warning about terminals.
          { id: 'quit', label: quit, accelerator: 'CommandOrControl+Q', click: () => actions.quit() },
        ],
      },
      { role: 'editMenu' },
      { role: 'viewMenu' },
      { role: 'windowMenu' },
    ]);
    Menu.setApplicationMenu(menu);
  });
  return () => globalShortcut.unregisterAll();
}
