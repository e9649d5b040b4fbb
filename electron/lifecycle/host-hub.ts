import { app, dialog, powerMonitor } from 'electron';
import { listTerminals } from '../../addons/terminals/core/api.ts';
import { homeFolder } from '../../host/home.ts';
import type { HubClient } from '../../host/hub-client.ts';
import { chooseLanguage } from '../../host/language.ts';
import { writeLauncher } from '../../host/launcher.ts';
import type { Hub } from '../../hub/hub.ts';
import { startOrTakeOver } from '../../hub/lifecycle/start.ts';
import { preventSleep } from '../system/keep-awake.ts';
import { systemProxy } from '../system/proxy.ts';
import type { AppParts } from '../tray/actions.ts';
import { warning } from '../window/dialogs.ts';
import { WORDS } from '../words.ts';

const ANSWER_WITHIN_MS = 5000;

/** A headless hub takes its PTY terminals with it when the app takes over, so the person is asked first. */
export async function mayTakeOver(running: HubClient): Promise<boolean> {
  const count = await terminalsEndingWithHub(running);
  running.close();
  if (count === 0) return true;
  const words = WORDS[chooseLanguage()];
  app.focus({ steal: true });
  const question = warning(words.confirmTakeOver(count), words.quitMeans, [words.startAnyway, words.cancel]);
  return (await dialog.showMessageBox(question)).response === 0;
}

export async function hostHub(): Promise<Hub> {
  // This may copy the app, so a headless hub goes on serving meanwhile. A failure shows as a broken link.
  await writeLauncher(homeFolder()).catch(() => {});
  const hub = await startOrTakeOver({ env: process.env, host: 'app', systemProxy, preventSleep });
  if (!hub) throw new Error(WORDS[chooseLanguage()].otherApp(homeFolder()));
  process.on('unhandledRejection', (error) => hub.log.error('unhandled rejection', error));
  // Electron's own handler opens a dialog that would hold up every agent until someone closes it.
  process.on('uncaughtException', (error) => {
    hub.log.error('crashed', error);
    app.exit(1);
  });
  return hub;
}

/** None when the hub does not say, so that trouble with terminals never keeps the app from starting or quitting. */
export function terminalsEndingWithHub(client: HubClient): Promise<number> {
  return client.call(listTerminals, {}, AbortSignal.timeout(ANSWER_WITHIN_MS)).then(
    ({ endsWithHub }) => endsWithHub,
    () => 0,
  );
}

/** Whichever is told to stop first, the app leaves only after the hub has let go of its waits and flushed. */
export function quitWithHub({ hub, panel, actions }: AppParts): void {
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
    // Anything else, such as a signal or an installer, may be a restart.
    else void hub.stop(isShuttingDown ? 'quit' : 'handover');
  });
  void hub.stopped.then(() => {
    mayLeave = true;
    app.quit();
  });
}
