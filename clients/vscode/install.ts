import { join } from 'node:path';
import { CALL_LIMIT_MS, HOOK_TIMEOUT_SECONDS, hookCommand, serverEntries } from '../install/commands.ts';
import { configFile } from '../install/edits/config-file.ts';
import { hooks } from '../install/edits/hooks.ts';
import { ruleFile } from '../install/edits/rule.ts';
import { noServers, servers } from '../install/edits/servers.ts';
import { setting } from '../install/edits/settings.ts';
import { folderOf, type Installer, type Site } from '../install/installer.ts';
import { SERVER_NAME } from '../names.ts';
import { RULE_FILES } from '../rule-files.ts';
import { vscode } from './client.ts';
import { vscodeHooks } from './hooks.ts';

function applicationData(site: Site): string {
  if (site.platform === 'darwin') return join(site.userHome, 'Library', 'Application Support');
  if (site.platform === 'win32') return folderOf(site, 'APPDATA', 'AppData', 'Roaming');
  return folderOf(site, 'XDG_CONFIG_HOME', '.config');
}

const profileFolder = (site: Site): string => join(applicationData(site), 'Code', 'User');
const copilotFolder = (site: Site): string => folderOf(site, 'COPILOT_HOME', '.copilot');

export const vscodeInstaller: Installer = {
  client: vscode,
  signs: (site) => ({ commands: ['code'], paths: [profileFolder(site)] }),

  userFiles(site) {
    const { holdMs } = vscode.mcp;
    // The editor's older Local harness and its Copilot harness each read a file of their own.
    const local = serverEntries(site, { holdMs, entry: (command) => ({ type: 'stdio', ...command }) });
    const copilot = serverEntries(site, {
      holdMs,
      entry: (command) => ({ type: 'stdio', ...command, tools: ['*'], timeout: CALL_LIMIT_MS }),
    });
    const command = hookCommand(site, vscode.id, { needsCallOperator: true });
    const handler = { type: 'command', command, timeout: HOOK_TIMEOUT_SECONDS };
    return [
      configFile(join(profileFolder(site), 'mcp.json'), [servers(['servers'], local)]),
      configFile(join(copilotFolder(site), 'mcp-config.json'), [servers(['mcpServers'], copilot)]),
      configFile(join(copilotFolder(site), 'hooks', `${SERVER_NAME}.json`), [
        setting('hooks', ['version'], 1, { en: 'which Copilot requires', zh: '这是 Copilot 的要求' }),
        hooks(Object.keys(vscodeHooks.events), () => handler, 'flat'),
      ]),
    ];
  },

  projectFiles: (site, project) => [
    ruleFile(join(project, RULE_FILES.vscode), site.language, ["applyTo: '**'"]),
    configFile(join(project, '.vscode', 'mcp.json'), [noServers(() => [['servers']])]),
    configFile(join(project, '.mcp.json'), [noServers(() => [['mcpServers']])]),
  ],

  steps: () => [
    {
      en: `Reload VS Code, trust the ${SERVER_NAME} server, and choose Always Allow when it asks about its tools.`,
      zh: `重新加载 VS Code，信任 ${SERVER_NAME} 服务器，并在询问其工具时选择“始终允许”。`,
    },
  ],
};
