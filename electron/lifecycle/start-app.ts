import { app, nativeTheme, powerMonitor } from 'electron';
import { homeFolder } from '../../host/home.ts';
import { HubClient } from '../../host/hub-client.ts';
import { loadIcons } from '../icons.ts';
import { connectThroughLauncher } from '../link/connect.ts';
import { Supervisor } from '../link/supervisor.ts';
import { showAlerts } from '../notifications.ts';
import { LiveState } from '../state/live-state.ts';
import { Preferences } from '../state/preferences.ts';
import { offerMoveToApplications } from '../system/applications-folder.ts';
import { adoptUserEnvironment } from '../system/environment.ts';
import { keepAwake } from '../system/keep-awake.ts';
import { wasOpenedAtLogin } from '../system/login-item.ts';
import { createActions } from '../tray/actions.ts';
import { showTray } from '../tray/tray.ts';
import { installKeys } from '../window/keys.ts';
import { PanelWindow } from '../window/panel-window.ts';
import { hostHub, mayTakeOver } from './host-hub.ts';
import { quitWithHub } from './quit.ts';

export async function startApp(): Promise<void> {
  const startsHidden = wasOpenedAtLogin();
  let isWindowWanted = !startsHidden;
  // Starting can take seconds, which is just when a person starts the app again.
  let showWindow = (): void => {
    isWindowWanted = true;
  };
  app.on('second-instance', () => showWindow());
  app.on('activate', () => showWindow());

  const preferences = await Preferences.load(homeFolder());
  await adoptUserEnvironment();
  if (!startsHidden && (await offerMoveToApplications(preferences))) return;

  const client = new HubClient({ ...process.env, PCHAT_URL: '', PCHAT_KEY: '' });
  if (!(await mayTakeOver(client))) return app.quit();

  const hub = await hostHub();
  const live = new LiveState(hub);
  const icons = loadIcons();
  const panel = new PanelWindow(hub, preferences, icons('window'));
  const link = new Supervisor({
    connect: () => connectThroughLauncher(hub.home),
    clock: hub.clock,
    log: hub.log,
  });
  const actions = createActions({ hub, client, live, panel, link });

  const undos = [
    installKeys({ live, panel, actions, log: hub.log }),
    showTray({ live, link, panel, actions, icons }),
    showAlerts({ live, panel, actions }),
    keepAwake(live),
    () => link.stop(),
    () => panel.close(),
  ];
  hub.onStop(() => Promise.allSettled(undos.map(async (undo) => undo())));
  quitWithHub({ hub, panel, actions });

  live.follow(() => {
    // The window's frame and its frosted material take their shade from this.
    if (nativeTheme.themeSource !== live.settings.theme) nativeTheme.themeSource = live.settings.theme;
  });
  powerMonitor.on('resume', () => link.checkNow());
  link.checkNow();
  showWindow = () => panel.open();
  if (isWindowWanted) showWindow();
}
