import { app, dialog } from 'electron';
import { messageOf } from '../../core/errors.ts';
import { chooseLanguage } from '../../host/language.ts';
import type { Preferences } from '../state/preferences.ts';
import { WORDS } from '../words.ts';

/** True when the app has moved. Electron then quits it, and starts it again from its new place. */
export async function offerMoveToApplications(preferences: Preferences): Promise<boolean> {
  if (process.platform !== 'darwin' || !app.isPackaged) return false;
  if (app.isInApplicationsFolder() || preferences.current.staysOutsideApplications) return false;
  const words = WORDS[chooseLanguage()];
  // With no Dock icon, the dialog would open behind other apps. It blocks, but there is no hub here yet.
  app.focus({ steal: true });
  const { response, checkboxChecked } = await dialog.showMessageBox({
    type: 'question',
    message: words.offerMove,
    detail: words.moveMeans,
    buttons: [words.move, words.notNow],
    defaultId: 0,
    cancelId: 1,
    checkboxLabel: words.neverAsk,
  });
  if (checkboxChecked) await preferences.change({ staysOutsideApplications: true });
  try {
    return response === 0 && app.moveToApplicationsFolder();
  } catch (error) {
    await dialog.showMessageBox({ type: 'error', message: words.failed, detail: messageOf(error) });
    return false;
  }
}
