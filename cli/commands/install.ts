import { homedir } from 'node:os';
import { createInterface } from 'node:readline/promises';
import { type Command, Option } from 'commander';
import { checkToolsets, install, installLauncher } from '../../clients/install/install.ts';
import { thisMachine } from '../../clients/install/installer.ts';
import { CLIENT_IDS } from '../../clients/install/installers.ts';
import { EXTRA_TOOLSETS } from '../../clients/names.ts';
import type { Language, Localized } from '../../core/language.ts';
import { START_PROMPT } from '../../core/wording/prompts.ts';
import { personsLanguage } from '../language.ts';
import { repeatable } from '../options.ts';
import { JSON_FLAG, type JsonOption } from '../output.ts';
import { reportSetup } from '../setup/report.ts';

interface Options extends JsonOption {
  project?: string[];
  toolset?: string[];
  launcher?: boolean;
  dryRun?: boolean;
}

/** Choices made for this install that the MCP server must share, since it may be the one to start the hub. */
const CARRIED = ['PCHAT_PORT', 'PCHAT_LANG'];

const NEXT: Localized = {
  en: '"pchat open" shows the panel, and "pchat doctor" checks the install.',
  zh: '用“pchat open”打开面板，用“pchat doctor”检查安装。',
};

const NO_PROJECT: Localized<(command: string) => string> = {
  en: (command) =>
    `Outside the projects that you have turned on, the loop starts only in a chat where you ask for it:\n  ${START_PROMPT.en}\nTo turn it on for every chat in a project’s folder, run:\n  ${command}`,
  zh: (command) =>
    `在已开启的项目之外，只有你提出要求的对话才会开启循环：\n  ${START_PROMPT.zh}\n要为某个项目文件夹里的所有对话开启，请运行：\n  ${command}`,
};

async function wantsCurrentFolder(language: Language): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stdout.isTTY || process.cwd() === homedir()) return false;
  const question = {
    en: `Turn the loop on for every chat in ${process.cwd()}? [y/N] `,
    zh: `要为 ${process.cwd()} 里的所有对话开启循环吗？[y/N] `,
  };
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question(question[language]).finally(() => terminal.close());
  return /^\s*(y|是)/i.test(answer);
}

export function define(command: Command): void {
  command
    .argument('[clients...]', `any of ${CLIENT_IDS} (default: those on this machine)`)
    .option(
      '--project <dir>',
      'turn the loop on for every chat in a folder or a .code-workspace file',
      repeatable,
    )
    .option(
      '--toolset <name>',
      `also add ${EXTRA_TOOLSETS.join(' or ')} tools, which stay unapproved`,
      repeatable,
    )
    .addOption(
      new Option('--launcher', 'write only the command that the clients start').conflicts([
        'project',
        'toolset',
      ]),
    )
    .option('--dry-run', 'show the changes and make none')
    .option(...JSON_FLAG)
    .action(async (clients: string[], options: Options) => {
      const { project: projects = [], toolset = [], dryRun = false } = options;
      const language = await personsLanguage();
      const carried = CARRIED.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []));
      const machine = {
        ...thisMachine(language),
        toolsets: checkToolsets(toolset),
        serverEnv: Object.fromEntries(carried),
      };

      if (options.launcher)
        return reportSetup(options, { ...(await installLauncher(machine, dryRun)), notes: [] }, language);

      const mayAsk = projects.length === 0 && !dryRun && !options.json;
      if (mayAsk && (await wantsCurrentFolder(language))) projects.push(process.cwd());
      const result = await install(machine, { clients, projects, dryRun });
      // A rule in the home folder would be one for every project.
      const folder = process.cwd() === homedir() ? 'FOLDER' : '.';
      const again = ['pchat install', ...clients, '--project', folder].join(' ');
      reportSetup(
        options,
        { ...result, notes: projects.length > 0 ? [] : [NO_PROJECT[language](again)] },
        language,
      );
      if (!options.json && !dryRun && !process.exitCode) console.log(`\n${NEXT[language]}`);
    });
}
