import { mkdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { app, dialog } from 'electron';
import { messageOf, wordError } from '../core/errors.ts';
import { keepHeapSmall } from '../host/heap.ts';
import { homeFolder, homePaths } from '../host/home.ts';
import { chooseLanguage } from '../host/language.ts';
import { setDistFolder } from '../host/program.ts';
import { APP_ID } from './identity.ts';
import { startApp } from './lifecycle/start-app.ts';
import { WORDS } from './words.ts';

keepHeapSmall();
setDistFolder(fileURLToPath(import.meta.url));

// The single-instance lock lives in this folder, so there is one app for each home.
const { appData } = homePaths(homeFolder());
mkdirSync(appData, { recursive: true, mode: 0o700 });
app.setPath('userData', appData);

if (app.requestSingleInstanceLock()) {
  if (process.platform === 'win32') app.setAppUserModelId(APP_ID);
  app.on('window-all-closed', () => {}); // With no listener, Electron would quit.
  // Not awaited: Electron becomes ready only after this module has been evaluated.
  app
    .whenReady()
    .then(startApp)
    .catch((error: unknown) => {
      console.error(messageOf(error));
      dialog.showErrorBox(WORDS[chooseLanguage()].cannotStart, wordError(error, chooseLanguage()));
      app.exit(1);
    });
} else {
  app.quit();
}
