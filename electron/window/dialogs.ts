import { dialog, type MessageBoxOptions, type MessageBoxReturnValue } from 'electron';
import type { PanelWindow } from './panel-window.ts';

/** Dialogs that leave the hub running while they are open. */
export function dialogsOver(panel: PanelWindow) {
  function showDialog(given: MessageBoxOptions): Promise<MessageBoxReturnValue> {
    const options = { noLink: true, ...given };
    // On macOS a dialog with no window stops this thread, and so every agent, until it is closed.
    return process.platform === 'darwin'
      ? dialog.showMessageBox(panel.open(), options)
      : dialog.showMessageBox(options);
  }

  /** Asks before something that cannot be undone. Return and Esc both say no. */
  async function confirm(
    message: string,
    detail: string,
    buttons: [yes: string, no: string],
  ): Promise<boolean> {
    const { response } = await showDialog({
      type: 'warning',
      message,
      detail,
      buttons,
      defaultId: 1,
      cancelId: 1,
    });
    return response === 0;
  }

  return { showDialog, confirm };
}
