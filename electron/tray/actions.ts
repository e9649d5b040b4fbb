import { clipboard, shell } from 'electron';
import { interrupt } from '../../core/api/activity.ts';
import { changeSettings } from '../../core/api/hub.ts';
import { type Answer, answerRequest } from '../../core/api/requests.ts';
import * as sessions from '../../core/api/sessions.ts';
import { install } from '../../core/api/setup.ts';
import type { SessionView } from '../../core/api/views.ts';
import { wordError } from '../../core/errors.ts';
import { canInterrupt, needsPaste, projectLink, RESUME_ALL } from '../../core/session/controls.ts';
import type { SessionConfig } from '../../core/session/session.ts';
import { wordInterrupted } from '../../core/wording/activity.ts';
import { ENDING, wordUndelivered } from '../../core/wording/ending.ts';
import { RESUME_PROMPT } from '../../core/wording/prompts.ts';
import { signedInLink } from '../../host/browser.ts';
import { homePaths } from '../../host/home.ts';
import type { HubClient } from '../../host/hub-client.ts';
import type { Hub, StopReason } from '../../hub/hub.ts';
import { Signal } from '../../hub/lib/signal.ts';
import { terminalsEndingWithHub } from '../lifecycle/host-hub.ts';
import type { Supervisor } from '../link/supervisor.ts';
import type { LiveState } from '../state/live-state.ts';
import { clip } from '../state/sessions.ts';
import { installCommand } from '../system/command.ts';
import { setStartAtLogin } from '../system/login-item.ts';
import { dialogsOver } from '../window/dialogs.ts';
import type { Destination, PanelWindow } from '../window/panel-window.ts';

interface Services {
  hub: Hub;
  client: HubClient;
  live: LiveState;
  panel: PanelWindow;
  link: Supervisor;
}

export type Actions = ReturnType<typeof createActions>;
/** What the tray, the keys and the notifications work with. */
export type AppParts = Services & { actions: Actions };

const NAMED_IN_DIALOG = 10;

/** What the person can do from the tray, through the routes that the panel uses. A failure gets a dialog. */
export function createActions({ hub, client, live, panel, link }: Services) {
  const { confirm, showDialog } = dialogsOver(panel);
  const finished = new Signal();
  const action =
    <Args extends unknown[]>(run: (...args: Args) => unknown) =>
    async (...args: Args): Promise<void> => {
      try {
        await run(...args);
      } catch (error) {
        void showDialog({
          type: 'error',
          message: live.words.failed,
          detail: wordError(error, live.language),
        });
      }
      finished.emit();
    };

  return {
    finished,
    open: action((destination?: Destination) => panel.open(destination)),
    checkLink: action(() => link.checkNow()),
    showLogs: action(() => shell.showItemInFolder(homePaths(hub.home).logFile)),
    answer: action((answer: Answer) => client.call(answerRequest, answer)),
    continueNow: action((token: string) => client.call(sessions.askContinue, { token })),
    resumeAll: action(() => client.call(sessions.pause, RESUME_ALL)),
    configure: action((token: string, change: Partial<SessionConfig>) =>
      client.call(sessions.configure, { token, ...change }),
    ),

    /** A pause lets agents finish what they are doing, so this goes on to offer to stop them. */
    pauseAll: action(async () => {
      await client.call(sessions.pause, { paused: true });
      const { words } = live;
      const working = () => live.sessions.filter(canInterrupt);
      if (working().length === 0) return;
      if (!(await confirm(words.stillWorking(working().length), '', [words.interruptAll, words.notNow])))
        return;
      const answers = await Promise.all(working().map(({ token }) => client.call(interrupt, { token })));
      if (answers.length > 0) void showDialog({ message: wordInterrupted(answers, live.language) });
    }),

    configureAll: action(async (change: Partial<SessionConfig>) => {
      await client.call(changeSettings, change);
      for (const { token } of live.sessions) await client.call(sessions.configure, { token, ...change });
    }),

    repair: action(async (token?: string) => {
      const { repaired } = await client.call(sessions.repair, { token });
      if (repaired.length === 0) return;
      const { words } = live;
      const message = words.repaired(repaired.length);
      const chats = live.sessions.filter(
        (session) => repaired.includes(session.token) && needsPaste(session),
      );
      const [first, second] = chats;
      if (!first) return void showDialog({ message });
      if (!second) await clipboard.writeText(RESUME_PROMPT[live.language](first.token));
      panel.open({ session: first.token });
      const names = chats.slice(0, NAMED_IN_DIALOG).map(nameOf);
      const detail = second ? [words.pasteEach, ...names].join('\n') : words.pasteInto(nameOf(first));
      const project = second ? undefined : projectLink(first);
      if (!project) return void showDialog({ message, detail });
      // Raised after the dialog, which would otherwise cover it again.
      const buttons = [words.openProject(first.clientLabel ?? ''), words.notNow];
      const { response } = await showDialog({ message, detail, buttons, defaultId: 0, cancelId: 1 });
      if (response === 0) await shell.openExternal(project);
    }),

    end: action(async (token: string) => {
      const { words } = live;
      const { title = token, queued = 0 } = live.sessions.find((session) => session.token === token) ?? {};
      const detail = words.endBody + wordUndelivered(queued, live.language);
      if (await confirm(words.endTitle(clip(title, 60)), detail, [words.end, words.cancel])) {
        await client.call(sessions.endSession, { token });
      }
    }),

    reply: action(async (token: string, text: string, question?: string | null) => {
      const { words, language } = live;
      try {
        const { undelivered } = await client.call(sessions.reply, { token, text, question });
        const ending = ENDING[language];
        if (undelivered) void showDialog({ message: ending.ended, detail: ending.undelivered(undelivered) });
      } catch (error) {
        await clipboard.writeText(text);
        void showDialog({ type: 'error', message: words.replyFailed, detail: wordError(error, language) });
      }
    }),

    install: action(async (id: string) => {
      const { words } = live;
      const { changes, steps } = await client.call(install, { clients: [id] });
      panel.open({ page: 'connect', card: 'checklist' });
      // The panel lists these only after an install of its own. A link is of no use in a dialog.
      const detail = steps.flatMap(({ text }) => (text.includes('://') ? [] : [text])).join('\n\n');
      const isWhole = changes.every((change) => change.action !== 'skipped');
      const message = isWhole ? words.installed : words.installIncomplete;
      if (detail || !isWhole) void showDialog({ type: isWhole ? 'info' : 'warning', message, detail });
    }),

    installCommand: action(async () => {
      const { words } = live;
      const { path, folder, isOnPath, isOurs } = await installCommand(hub.home);
      if (!isOurs) throw new Error(words.commandTaken(path));
      void showDialog({
        message: words.commandInstalled(path),
        detail: isOnPath ? '' : words.addToPath(folder),
      });
    }),

    openInBrowser: action(async () => {
      await shell.openExternal(await signedInLink(client, hub.url));
    }),

    startAtLogin: action(async (wanted: boolean) => {
      const outcome = await setStartAtLogin(wanted);
      if (outcome === 'needs-approval') void showDialog({ message: live.words.approveLogin });
      if (outcome === 'ignored') void showDialog({ type: 'warning', message: live.words.loginIgnored });
    }),

    /** After a `handover` the agents go on waiting, and their servers start a headless hub meanwhile. */
    quit: action(async (reason: StopReason = 'quit') => {
      const { words } = live;
      const count = await terminalsEndingWithHub(client);
      if (
        count === 0 ||
        (await confirm(words.confirmQuit(count), words.quitMeans, [words.quit, words.cancel]))
      ) {
        void hub.stop(reason);
      }
    }),
  };
}

function nameOf({ title, clientLabel }: SessionView): string {
  return `“${clip(title, 60)}”${clientLabel ? ` (${clientLabel})` : ''}`;
}
