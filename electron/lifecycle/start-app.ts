import { app, nativeTheme, powerMonitor } from 'electron';
import { homeFolder } from '../../host/home.ts';
import { HubClient } from '../../host/hub-client.ts';
import { loadIcons } from '../icons.ts';
import { connectThroughLauncher } from '../link/connect.ts';
import { Supervisor } from '../link/supervisor.ts';
import { showAlerts, showRequests } from '../notifications.ts';
import { LiveState } from '../state/live-state.ts';
import { loadPreferences } from '../state/preferences.ts';
import { offerMoveToApplications } from '../system/applications-folder.ts';
import { adoptUserEnvironment, followSlowShell } from '../system/environment.ts';
import { wasOpenedAtLogin } from '../system/login-item.ts';
import { createActions } from '../tray/actions.ts';
import { showTray } from '../tray/tray.ts';
import { installKeys } from '../window/keys.ts';
import { PanelWindow } from '../window/panel-window.ts';
import { hostHub, mayTakeOver, quitWithHub } from './host-hub.ts';

export async function startApp(): Promise<void> {
  const startsHidden = wasOpenedAtLogin();
  let isWindowWanted = !startsHidden;
  // Starting can take seconds, which is just when a person starts the app again.
  let showWindow = (): void => {
    isWindowWanted = true;
  };
  app.on('second-instance', () => showWindow());
  app.on('activate', () => showWindow());

  const preferences = await loadPreferences(homeFolder());
  const shell = await adoptUserEnvironment();
  if (!startsHidden && (await offerMoveToApplications(preferences))) return;

  const client = new HubClient({ ...process.env, PCHAT_URL: '', PCHAT_KEY: '' });
  if (!(await mayTakeOver(client))) return app.quit();

  const hub = await hostHub();
  void followSlowShell(shell, hub.notices);
  const live = new LiveState(hub, client);
  const icons = loadIcons();
  const panel = new PanelWindow(hub, preferences, icons('window'));
  const link = new Supervisor({
    connect: () => connectThroughLauncher(hub.home),
    clock: hub.clock,
    log: hub.log,
  });
  const services = { hub, client, live, panel, link };
  const parts = { ...services, actions: createActions(services) };

  const undos = [
    installKeys(parts),
    showTray(parts, icons),
    showAlerts(parts),
    showRequests(parts),
    () => link.stop(),
    () => panel.close(),
  ];
  hub.onStop(() => Promise.allSettled(undos.map(async (undo) => undo())));
  quitWithHub(parts);

  live.follow(() => {
    // The window's frame and its frosted material take their shade from this.
    if (nativeTheme.themeSource !== live.settings.theme) nativeTheme.themeSource = live.settings.theme;
  });
  powerMonitor.on('resume', () => link.checkNow());
  link.checkNow();
  showWindow = () => panel.open();
  if (isWindowWanted) showWindow();
}
