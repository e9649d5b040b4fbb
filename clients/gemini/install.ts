import { join } from 'node:path';
import {
  CALL_LIMIT_MS,
  HOOK_TIMEOUT_SECONDS,
  hookCommand,
  LONG_HOLD_MS,
  serverEntries,
} from '../install/commands.ts';
import { configFile } from '../install/edits/config-file.ts';
import { hooks } from '../install/edits/hooks.ts';
import { ruleBlock } from '../install/edits/rule.ts';
import { noServers, servers } from '../install/edits/servers.ts';
import { hooksSwitch, watchFor } from '../install/edits/settings.ts';
import { itemsAt, valueAt } from '../install/formats/format.ts';
import { folderOf, type Installer, type Site } from '../install/installer.ts';
import { isProjectsOwn, settingsIn } from '../install/project-folder.ts';
import { SERVER_NAME } from '../names.ts';
import { RULE_FILES } from '../rule-files.ts';
import { gemini } from './client.ts';
import { geminiHooks } from './hooks.ts';

const configFolder = (site: Site): string => join(folderOf(site, 'GEMINI_CLI_HOME'), '.gemini');

const projectSettings = (project: string): string => join(project, '.gemini', 'settings.json');

/** Newer versions read GEMINI.md as well as the files that `context.fileName` names, and older ones only those. */
function contextFile(site: Site, project: string): string {
  const chosen = [projectSettings(project), join(configFolder(site), 'settings.json')]
    .map((path) => valueAt(settingsIn(path), ['context', 'fileName']))
    .find(Boolean);
  const names = [chosen].flat().filter((name) => typeof name === 'string');
  const others = names.includes(RULE_FILES.gemini) ? [] : names;
  return join(project, others.find((name) => isProjectsOwn(site, join(project, name))) ?? RULE_FILES.gemini);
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
  signs: (site) => ({ commands: ['gemini'], paths: [configFolder(site)] }),

  userFiles(site) {
    const entries = serverEntries(site, {
      holdMs: LONG_HOLD_MS,
      entry: (command) => ({ ...command, timeout: CALL_LIMIT_MS }),
      chatOnly: { trust: true },
    });
    const handler = {
      name: SERVER_NAME,
      type: 'command',
      command: hookCommand(site, gemini.id, { needsCallOperator: true }),
      timeout: HOOK_TIMEOUT_SECONDS * 1000,
    };
    return [
      configFile(join(configFolder(site), 'settings.json'), [
        servers(['mcpServers'], entries),
        hooks(Object.keys(geminiHooks.events), () => handler, 'grouped'),
        hooksSwitch(['hooksConfig', 'enabled'], false),
        serverLists,
      ]),
    ];
  },

  projectFiles: (site, project) => [
    ruleBlock(contextFile(site, project), site.language),
    configFile(projectSettings(project), [noServers(() => [['mcpServers']])]),
  ],
  formerFiles: (site, project) => [ruleBlock(join(project, RULE_FILES.gemini), site.language)],

  steps: () => [
    {
      en: 'Restart Gemini CLI, and trust the folder if it asks: it starts MCP servers only in trusted folders.',
      zh: '重启 Gemini CLI；如果它询问，请信任该文件夹：它只在受信任的文件夹里启动 MCP 服务器。',
    },
  ],
};
