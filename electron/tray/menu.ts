import type { MenuItemConstructorOptions as Item } from 'electron';
import type { Client } from '../../clients/client.ts';
import { CLIENTS } from '../../clients/clients.ts';
import { cursor } from '../../clients/cursor/client.ts';
import type { Answer } from '../../core/api/requests.ts';
import type { SessionView } from '../../core/api/views.ts';
import type { Language } from '../../core/language.ts';
import { MODES } from '../../core/modes/modes.ts';
import type { RequestView } from '../../core/requests/request.ts';
import { intervalChoicesMs, isRepairable, pauseAllControls } from '../../core/session/controls.ts';
import { needsPerson } from '../../core/session/needs.ts';
import { MODE_IDS, type Settings } from '../../core/settings.ts';
import { BADGE_LABELS, dotted } from '../../core/wording/labels.ts';
import type { LinkState } from '../link/supervisor.ts';
import { shortOf } from '../state/requests.ts';
import { clip } from '../state/sessions.ts';
import { WORDS, type Words } from '../words.ts';
import type { Actions } from './actions.ts';

interface MenuState {
  sessions: SessionView[];
  requests: RequestView[];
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
  const others = CLIENTS.filter((client) => !client.setUpWith && client !== cursor);
  return [
    { id: 'link', label: words.link[link], enabled: link === 'broken', click: () => actions.checkLink() },
    { id: 'open', label: words.openPanel, accelerator: state.shortcut, click: () => actions.open() },
    { id: 'browser', label: words.openInBrowser, click: () => actions.openInBrowser() },
    SEPARATOR,
    ...requestItems(state, actions),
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
    { id: 'upgrade', label: words.quitToUpgrade, click: () => actions.quit('handover') },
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

const SEPARATOR: Item = { type: 'separator' };

/** As many as leave the rest of the menu on a laptop's screen. */
const ON_TOP = 7;
const PER_PAGE = 20;
const PAGES = 5;

/** The oldest few. The panel has them all, in full. */
function requestItems({ requests, sessions, language }: MenuState, actions: Actions): Item[] {
  if (requests.length === 0) return [];
  const words = WORDS[language];
  const open = () => actions.open({ page: 'requests' });
  const items = requests.slice(0, PER_PAGE).map((request): Item => {
    const { id, token, clientLabel, canAnswer } = request;
    const { line, mayAllow, always } = shortOf(request);
    const title = sessions.find((session) => session.token === token)?.title;
    const choice = (decision: Answer['decision'], label: string): Item => ({
      id: `${id}/${decision}`,
      label: withoutMnemonics(label),
      click: () => actions.answer({ id, decision }),
    });
    const submenu = [
      { label: labelOf(dotted(clientLabel, title)), enabled: false },
      ...(mayAllow ? [choice('allow', words.allow)] : []),
      ...(always ? [choice('always', words.always(always))] : []),
      canAnswer ? choice('deny', words.deny) : { label: words.answerIn(clientLabel), enabled: false },
      { id: `${id}/open`, label: words.showInFull, click: open },
    ];
    return { id, label: withoutMnemonics(line), submenu };
  });
  const all: Item = { id: 'requests/open', label: words.openRequests, click: open };
  return [{ id: 'requests', label: words.requests(requests.length), submenu: [...items, SEPARATOR, all] }];
}

/** Those that need the person, then the live ones, then the OFF ones, each in order of creation. */
function sessionItems({ sessions, language, seenAt }: MenuState, actions: Actions): Item[] {
  const words = WORDS[language];
  if (sessions.length === 0) return [{ label: words.noSessions, enabled: false }];
  const rank = (session: SessionView): number =>
    needsPerson(session, seenAt) ? 0 : session.cursorOccupied ? 1 : 2;
  const items = sessions
    .toSorted((a, b) => rank(a) - rank(b) || a.createdAt - b.createdAt)
    .slice(0, ON_TOP + PER_PAGE * PAGES)
    .map((session) => sessionItem(session, language, actions));
  if (items.length <= ON_TOP) return items;

  const unlisted = sessions.length - items.length;
  const more = inPages(items.slice(ON_TOP));
  if (unlisted > 0)
    more.push({
      id: 'rest',
      label: words.restInPanel(unlisted),
      click: () => actions.open({ page: 'chats' }),
    });
  return [
    ...items.slice(0, ON_TOP),
    { id: 'more', label: words.more(sessions.length - ON_TOP), submenu: more },
  ];
}

function inPages(items: Item[]): Item[] {
  if (items.length <= PER_PAGE) return items;
  return Array.from({ length: Math.ceil(items.length / PER_PAGE) }, (_, page) => {
    const submenu = items.slice(page * PER_PAGE, (page + 1) * PER_PAGE);
    const before = ON_TOP + page * PER_PAGE;
    return { label: `${before + 1}–${before + submenu.length}`, submenu };
  });
}

function sessionItem(session: SessionView, language: Language, actions: Actions): Item {
  const words = WORDS[language];
  const { token, title, planLabel, paused, sessionAutoContinue, customMode } = session;
  const badge = dotted(BADGE_LABELS[language][session.badge], paused && words.paused);
  const name = labelOf(planLabel ? `${clip(title, 26)} · ${planLabel}` : title);
  const submenu: Item[] = [
    { id: `${token}/open`, label: words.open, click: () => actions.open({ session: token }) },
    SEPARATOR,
    {
      id: `${token}/auto`,
      label: words.autocontinue,
      type: 'checkbox',
      checked: sessionAutoContinue,
      click: () => actions.configure(token, { sessionAutoContinue: !sessionAutoContinue }),
    },
    SEPARATOR,
    ...MODE_IDS.map(
      (continueMode): Item => ({
        id: `${token}/${continueMode}`,
        label: MODES[continueMode].label[language],
        type: 'radio',
        checked: !customMode && session.continueMode === continueMode,
        click: () => actions.configure(token, { continueMode }),
      }),
    ),
    ...(customMode ? [{ label: labelOf(customMode.name), type: 'radio', checked: true } satisfies Item] : []),
    SEPARATOR,
    {
      label: words.interval,
      submenu: intervalChoicesMs(session.timedReplyIntervalMs).map((timedReplyIntervalMs) => ({
        id: `${token}/every-${timedReplyIntervalMs}`,
        label: intervalLabel(timedReplyIntervalMs, words),
        type: 'radio',
        checked: session.timedReplyIntervalMs === timedReplyIntervalMs,
        click: () => actions.configure(token, { timedReplyIntervalMs }),
      })),
    },
    { id: `${token}/continue`, label: words.continueNow, click: () => actions.continueNow(token) },
    {
      id: `${token}/repair`,
      label: words.repair,
      enabled: session.dialogueState === 'OFF',
      click: () => actions.repair(token),
    },
    SEPARATOR,
    { id: `${token}/end`, label: words.askToEnd, click: () => actions.end(token) },
  ];
  return { id: token, label: `[${badge}] ${name}`, submenu };
}

/** A single & would mark one. */
function withoutMnemonics(text: string): string {
  return text.replaceAll('&', '&&');
}

function labelOf(text: string): string {
  return withoutMnemonics(clip(text, 40));
}

function intervalLabel(intervalMs: number, words: Words): string {
  if (intervalMs === 0) return words.intervalAuto;
  return intervalMs % 60_000 === 0 ? words.minutes(intervalMs / 60_000) : words.seconds(intervalMs / 1000);
}
