import { app } from 'electron';
import { homeFolder } from '../../host/home.ts';
import { chooseLanguage } from '../../host/language.ts';
import { writeLauncher } from '../../host/launcher.ts';
import type { Hub } from '../../hub/context.ts';
import { startOrTakeOver } from '../../hub/take-over.ts';
import { WORDS } from '../words.ts';

export async function hostHub(): Promise<Hub> {
  // This may copy the app, so a headless hub goes on serving meanwhile. A failure shows as a broken link.
  await writeLauncher(homeFolder()).catch(() => {});
  const hub = await startOrTakeOver({ env: process.env, host: 'app' });
  if (!hub) throw new Error(WORDS[chooseLanguage()].otherApp(homeFolder()));
  process.on('unhandledRejection', (error) => hub.log.error('unhandled rejection', error));
  // Electron's own handler opens a dialog that would hold up every agent until someone closes it.
  process.on('uncaughtException', (error) => {
    hub.log.error('crashed', error);
    app.exit(1);
  });
  return hub;
}

/** Whichever is told to stop first, the app leaves only after the hub has released its waits and flushed. */
export function quitWithHub(hub: Hub, cleanUp: () => Promise<unknown>): void {
  let mayLeave = false;
  hub.onStop(cleanUp);
  app.on('before-quit', (event) => {
    if (mayLeave) return;
    event.preventDefault();
    void hub.stop('quit');
  });
  void hub.stopped.then(() => {
    mayLeave = true;
    app.quit();
  });
}
