import { join } from 'node:path';
import { CALL_LIMIT_MS, hookHandler, LONG_HOLD_MS, serverEntries } from '../install/commands.ts';
import { configFile } from '../install/edits/config-file.ts';
import {
  hooks,
  hooksSwitch,
  noServers,
  servers,
  wakerHandler,
  watchFor,
} from '../install/edits/config-parts.ts';
import { ruleBlock } from '../install/edits/rule.ts';
import { itemsAt, valueAt } from '../install/formats/format.ts';
import { folderOf, type Installer, type Machine } from '../install/installer.ts';
import { isProjectsOwn, settingsIn } from '../install/project-folder.ts';
import { SERVER_NAME } from '../names.ts';
import { gemini, RULE_FILE } from './client.ts';
import { planPolicy } from './plan-policy.ts';

const configFolder = (machine: Machine): string => join(folderOf(machine, 'GEMINI_CLI_HOME'), '.gemini');

const projectSettings = (project: string): string => join(project, '.gemini', 'settings.json');

/** Newer versions read GEMINI.md as well as the files that `context.fileName` names, and older ones only those. */
function contextFile(machine: Machine, project: string, rulePath: string): string {
  const chosen = [projectSettings(project), join(configFolder(machine), 'settings.json')]
    .map((path) => valueAt(settingsIn(path), ['context', 'fileName']))
    .find(Boolean);
  const names = [chosen].flat().filter((name) => typeof name === 'string');
  const others = names.includes(rulePath) ? [] : names;
  return join(project, others.find((name) => isProjectsOwn(machine, join(project, name))) ?? rulePath);
}

const serverLists = watchFor('server', (settings) => {
  const allowed = itemsAt(settings, ['mcp', 'allowed']);
  const isExcluded = itemsAt(settings, ['mcp', 'excluded']).includes(SERVER_NAME);
  if (!isExcluded && (allowed.length === 0 || allowed.includes(SERVER_NAME))) return [];
  return [
    {
      en: `mcp.allowed or mcp.excluded keeps ${SERVER_NAME} out`,
      zh: `mcp.allowed 或 mcp.excluded 排除了 ${SERVER_NAME}`,
    },
  ];
});

export const geminiInstaller: Installer = {
  client: gemini,
  signs: (machine) => ({ commands: ['gemini'], paths: [configFolder(machine)] }),

  userFiles(machine) {
    const entries = serverEntries(machine, {
      holdMs: LONG_HOLD_MS,
      entry: (command) => ({ ...command, timeout: CALL_LIMIT_MS }),
      chatOnly: { trust: true },
    });
    const command = hookHandler(machine, gemini, { needsCallOperator: true });
    const handlerFor = (event: string): object => {
      const handler = event === 'AfterAgent' ? wakerHandler(command) : command;
      return { name: SERVER_NAME, ...handler, timeout: handler.timeout * 1000 };
    };
    return [
      configFile(join(configFolder(machine), 'settings.json'), [
        servers(['mcpServers'], entries),
        hooks(gemini, handlerFor, 'grouped'),
        hooksSwitch(['hooksConfig', 'enabled'], false),
        serverLists,
      ]),
      planPolicy(configFolder(machine)),
    ];
  },

  projectFiles: (machine, project) => [
    ruleBlock(contextFile(machine, project, RULE_FILE), machine.language),
    configFile(projectSettings(project), [noServers(() => [['mcpServers']])]),
  ],
  formerFiles: (machine, project) => [ruleBlock(join(project, RULE_FILE), machine.language)],

  steps: () => [
    {
      en: 'Restart Gemini CLI, and trust the folder if it asks: it starts MCP servers only in trusted folders.',
      zh: '重启 Gemini CLI；如果它询问，请信任该文件夹：它只在受信任的文件夹里启动 MCP 服务器。',
    },
  ],
};
