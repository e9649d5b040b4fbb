import { type Command, Option } from 'commander';
import { signInLink } from '../../core/api/sign-in.ts';
import { ApiError } from '../../core/errors.ts';
import { openInBrowser } from '../../host/browser.ts';
import { homeFolder } from '../../host/home.ts';
import { hub as client } from '../hub.ts';
import { JSON_FLAG, type JsonOption, report } from '../output.ts';
import { runUntilStopped } from '../run-hub.ts';
import { openPanel, panelLine } from './open.ts';

const RUNNING = {
  en: 'Persistent Chat is running. Ctrl+C quits.',
  zh: '可持续对话正在运行，按 Ctrl+C 退出。',
};

export function define(command: Command): void {
  command
    .description(
      'Runs the hub without the tray app, until Ctrl+C. It takes over from a hub of an older version.\nPCHAT_PORT chooses the port (13458; 0 for any), and PCHAT_HOME the data folder.',
    )
    .option('--open', 'open the panel in the browser')
    .option(...JSON_FLAG)
    .addOption(new Option('--if-absent', 'leave quietly if a hub is running').hideHelp())
    .action(serve);
}

async function serve(options: JsonOption & { open?: boolean; ifAbsent?: boolean }): Promise<void> {
  const { startOrTakeOver } = await import('../../hub/lifecycle/start.ts');
  const hub = await startOrTakeOver({ env: process.env, host: 'headless' });
  if (!hub) {
    if (options.open) await openPanel(options);
    else if (!options.ifAbsent) {
      throw new ApiError(409, 'already_running', {
        en: `A hub is already running for ${homeFolder()}. "pchat open" shows it.`,
        zh: `${homeFolder()} 已有 Hub 在运行，用“pchat open”即可打开面板。`,
      });
    }
    return;
  }

  const stopped = runUntilStopped(hub);
  const url = signInLink(hub.url, hub.signIns.issueTicket('browser'));
  await hub.signIns.saved();
  for (const { text } of hub.notices.list()) console.error(text);
  const { language } = hub.settings;
  report(options, { url }, `${RUNNING[language]}\n${panelLine(url)[language]}`);
  if (options.open) await openInBrowser(client, hub.url);
  await stopped;
  process.exit();
}
