import { app, powerMonitor } from 'electron';
import type { Hub } from '../../hub/hub.ts';
import type { Actions } from '../tray/actions.ts';
import type { PanelWindow } from '../window/panel-window.ts';

interface Parts {
  hub: Hub;
  panel: PanelWindow;
  actions: Actions;
}

/** Whichever is told to stop first, the app leaves only after the hub has released its waits and flushed. */
export function quitWithHub({ hub, panel, actions }: Parts): void {
  let mayLeave = false;
  let isShuttingDown = false;
  powerMonitor.on('shutdown', () => {
    isShuttingDown = true;
  });
  app.on('before-quit', (event) => {
    if (mayLeave) return;
    event.preventDefault();
    // The Dock's Quit has no event of its own. A logout comes here too, and must not wait for an answer.
    if (panel.isInDock && !isShuttingDown) void actions.quit();
    else void hub.stop('quit');
  });
  void hub.stopped.then(() => {
    mayLeave = true;
    app.quit();
  });
}
