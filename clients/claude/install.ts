import { join } from 'node:path';
import {
  CALL_LIMIT_MS,
  HELD_HOOK_TIMEOUT_SECONDS,
  hookHandler,
  LONG_HOLD_MS,
  serverEntries,
  TOOL_HOOK_FIELDS,
  toolHookHandler,
} from '../install/commands.ts';
import { configFile } from '../install/edits/config-file.ts';
import {
  hooks,
  hooksSwitch,
  listItem,
  noServers,
  servers,
  setting,
  wakerHandler,
  wakers,
} from '../install/edits/config-parts.ts';
import { ruleFile } from '../install/edits/rule.ts';
import { entriesAt } from '../install/formats/format.ts';
import { folderOf, type Installer, type Machine } from '../install/installer.ts';
import { SERVER_NAME } from '../names.ts';
import { claude, RULE_FILE } from './client.ts';

const configFolder = (machine: Machine): string => folderOf(machine, 'CLAUDE_CONFIG_DIR', '.claude');
/** Beside the folder by default, and inside it when the folder has been moved. */
const stateFile = (machine: Machine): string => join(folderOf(machine, 'CLAUDE_CONFIG_DIR'), '.claude.json');

/** Otherwise the model sees only the tools' names until it searches for them. */
const alwaysLoadKeys = { alwaysLoad: true };

const FIELDS = [...TOOL_HOOK_FIELDS, 'agent_id'];
const TOOL_HOOKS: Record<string, object> = {
  PreToolUse: toolHookHandler(FIELDS),
  // Only our own tools' results are read, and this leaves out files and screenshots.
  PostToolUse: toolHookHandler([...FIELDS, 'tool_response'], { tool_response: 'tool_response.0.text' }),
  PostToolUseFailure: toolHookHandler([...FIELDS, 'is_interrupt']),
};

/** In place of "Stop hook blocking error", for the model and on the screen. */
const WAKE_WORDS = { rewakeMessage: 'Persistent Chat:', rewakeSummary: 'Woken by Persistent Chat' };

export const claudeInstaller: Installer = {
  client: claude,
  alwaysLoadKeys,
  signs: (machine) => ({ commands: ['claude'], paths: [configFolder(machine), stateFile(machine)] }),

  userFiles(machine) {
    const entries = serverEntries(machine, {
      holdMs: LONG_HOLD_MS,
      entry: (command) => ({ type: 'stdio', ...command, timeout: CALL_LIMIT_MS }),
      chatOnly: alwaysLoadKeys,
    });
    const handlerFor = (event: string): object =>
      TOOL_HOOKS[event] ?? {
        ...hookHandler(machine, claude),
        ...(event === 'PermissionRequest' && { timeout: HELD_HOOK_TIMEOUT_SECONDS }),
      };
    const waker = { ...wakerHandler(hookHandler(machine, claude)), asyncRewake: true, ...WAKE_WORDS };
    return [
      configFile(stateFile(machine), [
        servers(['mcpServers'], entries),
        noServers((value) =>
          entriesAt(value, ['projects']).map(([path]) => ['projects', path, 'mcpServers']),
        ),
      ]),
      configFile(join(configFolder(machine), 'settings.json'), [
        listItem('server', ['permissions', 'allow'], `mcp__${SERVER_NAME}`, {
          en: 'so that the chat tools need no approval',
          zh: '使对话工具无需逐次批准',
        }),
        setting('server', ['env', 'CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS'], '0', {
          en: 'so that no MCP call is moved to the background after 120 s',
          zh: '使任何 MCP 调用都不会在 120 秒后转入后台',
        }),
        hooks(claude, handlerFor, 'grouped'),
        wakers(waker, { Stop: undefined, StopFailure: undefined, PreToolUse: `mcp__${SERVER_NAME}__.*` }),
        hooksSwitch(['disableAllHooks'], true),
      ]),
    ];
  },

  projectFiles: (machine, project) => [
    ruleFile(join(project, RULE_FILE), machine.language),
    configFile(join(project, '.mcp.json'), [noServers(() => [['mcpServers']])]),
  ],

  steps: () => [{ en: 'Restart Claude Code.', zh: '重启 Claude Code。' }],
};
