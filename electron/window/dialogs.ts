import { dialog, type MessageBoxOptions, type MessageBoxReturnValue } from 'electron';
import type { PanelWindow } from './panel-window.ts';

/** Asks before something that cannot be undone. Button 0 says yes; Return and Esc both say no. */
export function warning(
  message: string,
  detail: string,
  buttons: [yes: string, no: string],
): MessageBoxOptions {
  return { type: 'warning', message, detail, buttons, defaultId: 1, cancelId: 1, noLink: true };
}

/** Dialogs that leave the hub running while they are open. */
export function dialogsOver(panel: PanelWindow) {
  function showDialog(given: MessageBoxOptions): Promise<MessageBoxReturnValue> {
    const options = { noLink: true, ...given };
    // On macOS a dialog with no window stops this thread, and so every agent, until it is closed.
    return process.platform === 'darwin'
      ? dialog.showMessageBox(panel.open(), options)
      : dialog.showMessageBox(options);
  }

  async function confirm(...question: Parameters<typeof warning>): Promise<boolean> {
    return (await showDialog(warning(...question))).response === 0;
  }

  return { showDialog, confirm };
}
