import { globalShortcut, Menu, type MenuItemConstructorOptions } from 'electron';
import type { Cancel } from '../../hub/lib/clock.ts';
import type { AppParts } from '../tray/actions.ts';

/** Three modifiers, because a global shortcut is taken away from every editor. */
export const SHORTCUT = 'CommandOrControl+Alt+Shift+P';

/** The global shortcut, and the menu bar, without which macOS has no copy or paste keys. */
export function installKeys({ live, panel, actions, hub: { log } }: AppParts): Cancel {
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
