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
import { ruleFile } from '../install/edits/rule.ts';
import { noServers, servers } from '../install/edits/servers.ts';
import { hooksSwitch, listItem, setting } from '../install/edits/settings.ts';
import { entriesAt } from '../install/formats/format.ts';
import { folderOf, type Installer, type Site } from '../install/installer.ts';
import { SERVER_NAME } from '../names.ts';
import { RULE_FILES } from '../rule-files.ts';
import { claude } from './client.ts';
import { claudeHooks } from './hooks.ts';

const configFolder = (site: Site): string => folderOf(site, 'CLAUDE_CONFIG_DIR', '.claude');
/** Beside the folder by default, and inside it when the folder has been moved. */
const stateFile = (site: Site): string => join(folderOf(site, 'CLAUDE_CONFIG_DIR'), '.claude.json');

export const claudeInstaller: Installer = {
  client: claude,
  signs: (site) => ({ commands: ['claude'], paths: [configFolder(site), stateFile(site)] }),

  userFiles(site) {
    const entries = serverEntries(site, {
      holdMs: LONG_HOLD_MS,
      entry: (command) => ({ type: 'stdio', ...command, timeout: CALL_LIMIT_MS }),
      // Otherwise the model sees only the tools' names until it searches for them.
      chatOnly: { alwaysLoad: true },
    });
    const handler = { type: 'command', command: hookCommand(site, claude.id), timeout: HOOK_TIMEOUT_SECONDS };
    return [
      configFile(stateFile(site), [
        servers(['mcpServers'], entries),
        noServers((value) =>
          entriesAt(value, ['projects']).map(([path]) => ['projects', path, 'mcpServers']),
        ),
      ]),
      configFile(join(configFolder(site), 'settings.json'), [
        listItem('server', ['permissions', 'allow'], `mcp__${SERVER_NAME}`, {
          en: 'so that the chat tools need no approval',
          zh: '使对话工具无需逐次批准',
        }),
        setting('server', ['env', 'CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS'], '0', {
          en: 'so that no MCP call is moved to the background after 120 s',
          zh: '使任何 MCP 调用都不会在 120 秒后转入后台',
        }),
        hooks(Object.keys(claudeHooks.events), () => handler, 'grouped'),
        hooksSwitch(['disableAllHooks'], true),
      ]),
    ];
  },

  projectFiles: (site, project) => [
    ruleFile(join(project, RULE_FILES.claude), site.language),
    configFile(join(project, '.mcp.json'), [noServers(() => [['mcpServers']])]),
  ],

  steps: () => [{ en: 'Restart Claude Code.', zh: '重启 Claude Code。' }],
};
