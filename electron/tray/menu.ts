import type { MenuItemConstructorOptions as Item } from 'electron';
import type { Client } from '../../clients/client.ts';
import { CLIENTS } from '../../clients/clients.ts';
import { cursor } from '../../clients/cursor/client.ts';
import type { SessionView } from '../../core/api/views.ts';
import type { Language } from '../../core/language.ts';
import { MODES } from '../../core/modes/modes.ts';
import { isRepairable, pauseAllControls } from '../../core/session/controls.ts';
import { MODE_IDS, type Settings } from '../../core/settings.ts';
import type { LinkState } from '../link/supervisor.ts';
import { WORDS } from '../words.ts';
import type { Actions } from './actions.ts';
import { SEPARATOR, sessionItems } from './session-menu.ts';

export interface MenuState {
  sessions: SessionView[];
  settings: Settings;
  language: Language;
  link: LinkState;
  /** When the person last looked at the window. */
  seenAt: number;
  /** Undefined where the app cannot start at login. */
  startsAtLogin: boolean | undefined;
  /** Undefined when another program has it. */
  shortcut: string | undefined;
}

/** A click depends only on what its item's `id` and `checked` say, so equal JSON means an equal menu. */
export function menuOf(state: MenuState, actions: Actions): Item[] {
  const { language, link, startsAtLogin } = state;
  const words = WORDS[language];
  const installItem = ({ id }: Client, label: string): Item => ({
    id: `install/${id}`,
    label,
    click: () => actions.install(id),
  });
  const others = CLIENTS.filter((client) => client.loadInstaller && client !== cursor);
  return [
    { id: 'link', label: words.link[link], enabled: link === 'broken', click: () => actions.checkLink() },
    { id: 'open', label: words.openPanel, accelerator: state.shortcut, click: () => actions.open() },
    { id: 'browser', label: words.openInBrowser, click: () => actions.openInBrowser() },
    SEPARATOR,
    ...sessionItems(state, actions),
    SEPARATOR,
    ...itemsForAll(state, actions),
    SEPARATOR,
    installItem(cursor, words.installFor(cursor.label)),
    { label: words.installOthers, submenu: others.map((client) => installItem(client, client.label)) },
    { id: 'command', label: words.installCommand, click: () => actions.installCommand() },
    SEPARATOR,
    {
      id: 'login',
      label: words.startAtLogin,
      type: 'checkbox',
      enabled: startsAtLogin !== undefined,
      checked: startsAtLogin === true,
      click: () => actions.startAtLogin(!startsAtLogin),
    },
    { id: 'logs', label: words.logs, click: () => actions.showLogs() },
    { id: 'quit', label: words.quit, click: () => actions.quit() },
  ];
}

/** "All" takes in the sessions to come, so a tick means that the setting agrees too. */
function itemsForAll({ sessions, settings, language }: MenuState, actions: Actions): Item[] {
  const words = WORDS[language];
  const configs = [settings, ...sessions];
  const allContinue = configs.every(({ sessionAutoContinue }) => sessionAutoContinue);
  const hasCustom = sessions.some(({ customMode }) => customMode);
  const repairable = sessions.filter(isRepairable).length;
  const offers = pauseAllControls(sessions, settings);
  const resume: Item = { id: 'all/resume', label: words.resumeAll, click: () => actions.resumeAll() };
  return [
    {
      id: 'all/auto',
      label: words.autoContinueAll,
      type: 'checkbox',
      checked: allContinue,
      click: () => actions.configureAll({ sessionAutoContinue: !allContinue }),
    },
    {
      label: words.modeAll,
      // Not radio items: of those one is always ticked, even when the sessions differ.
      submenu: MODE_IDS.map((continueMode) => ({
        id: `all/${continueMode}`,
        label: MODES[continueMode].label[language],
        type: 'checkbox',
        checked: !hasCustom && configs.every((config) => config.continueMode === continueMode),
        click: () => actions.configureAll({ continueMode }),
      })),
    },
    {
      id: 'all/repair',
      label: words.repairAll(repairable),
      enabled: repairable > 0,
      click: () => actions.repair(),
    },
    {
      id: 'all/pause',
      label: words.pauseAll,
      enabled: offers.pause,
      click: () => actions.pauseAll(),
    },
    ...(offers.resume ? [resume] : []),
  ];
}
