import { join } from 'node:path';
import type { Localized } from '../../core/language.ts';
import type { Client } from '../client.ts';
import {
  HELD_HOOK_TIMEOUT_SECONDS,
  HOOK_TIMEOUT_SECONDS,
  hookCommand,
  serverCommand,
  serverEntries,
} from '../install/commands.ts';
import { configFile, type Part } from '../install/edits/config-file.ts';
import { hooks, noServers, servers, setting, watchFor } from '../install/edits/config-parts.ts';
import { ruleFile } from '../install/edits/rule.ts';
import { entriesAt, itemsAt, valueAt } from '../install/formats/format.ts';
import type { Installer, Machine } from '../install/installer.ts';
import { SERVER_NAME } from '../names.ts';

const KNOWN_EVENT =
  /^(session(Start|End)|(pre|post)ToolUse|postToolUseFailure|subagent(Start|Stop)|(before|after)(Shell|MCP)Execution|before(ReadFile|SubmitPrompt|TabFileRead)|after(FileEdit|TabFileEdit|AgentResponse|AgentThought)|preCompact|stop|workspaceOpen)$/;

/** One bad entry of anyone's makes Cursor drop the whole file, in silence. */
function flawsOf(config: unknown): Localized[] {
  const flawed = entriesAt(config, ['hooks']).filter(([event, handlers]) => {
    const isBad = (handler: unknown) =>
      Number(valueAt(handler, ['timeout']) ?? 1) <= 0 ||
      valueAt(handler, ['loop_limit']) === 0 ||
      // It strips comments without regard to strings.
      /\/[/*]/.test(String(valueAt(handler, ['command'])));
    return !KNOWN_EVENT.test(event) || itemsAt(handlers, []).some(isBad);
  });
  return flawed.map(([event]) => ({
    en: `hooks.${event} is an unknown event, or has a timeout or loop_limit of 0, or // or /* in a command, so Cursor may ignore every hook`,
    zh: `hooks.${event} 是未知事件，或其 timeout、loop_limit 为 0，或命令里含有 // 或 /*，Cursor 可能因此忽略全部钩子`,
  }));
}

function versionKey(): Part {
  const plain = setting('hooks', ['version'], 1, { en: 'which Cursor requires', zh: '这是 Cursor 的要求' });
  const hasHooks = (config: unknown): boolean => entriesAt(config, ['hooks']).length > 0;
  return {
    role: 'hooks',
    apply(draft) {
      if (draft.get(['version']) === undefined) plain.apply(draft);
    },
    withdraw(draft, original) {
      // Hooks that the person has added since depend on it.
      if (hasHooks(original) || !hasHooks(draft.value)) plain.withdraw(draft, original);
    },
  };
}

function deeplink(machine: Machine): string {
  const config = Buffer.from(JSON.stringify({ type: 'stdio', ...serverCommand(machine) })).toString('base64');
  return `cursor://anysphere.cursor-deeplink/mcp/install?${new URLSearchParams({ name: SERVER_NAME, config })}`;
}

export const cursorInstaller = (client: Client, rulePath: string): Installer => ({
  client,
  signs: ({ userHome }) => ({ commands: ['cursor', 'cursor-agent'], paths: [join(userHome, '.cursor')] }),
  deeplink,

  userFiles(machine) {
    // No hold is written: Cursor has no setting for its limit, so the hub finds it out.
    const entries = serverEntries(machine, { entry: (command) => ({ type: 'stdio', ...command }) });
    const handlerFor = (event: string) => ({
      // On every event, so that the hub knows that the stop hook will stay before it lets a turn end.
      command: `${hookCommand(machine, client.id)} --wake`,
      timeout: event === 'stop' ? HELD_HOOK_TIMEOUT_SECONDS : HOOK_TIMEOUT_SECONDS,
      // Cursor would stop calling back after five turns of a night. The hub has its own limit.
      ...(event === 'stop' && { loop_limit: null }),
    });
    return [
      configFile(join(machine.userHome, '.cursor', 'mcp.json'), [servers(['mcpServers'], entries)]),
      configFile(join(machine.userHome, '.cursor', 'hooks.json'), [
        versionKey(),
        hooks(client, handlerFor, 'flat'),
        watchFor('hooks', flawsOf),
      ]),
    ];
  },

  projectFiles: (machine, project) => [
    ruleFile(join(project, rulePath), machine.language, [
      'description: Persistent Chat',
      'alwaysApply: true',
    ]),
    configFile(join(project, '.cursor', 'mcp.json'), [noServers(() => [['mcpServers']])]),
  ],

  // Writing permissions.json would replace the person's own allowlist and lock it.
  steps: (machine) => [
    { en: 'Restart Cursor, and start a new chat.', zh: '重启 Cursor，并新建一个对话。' },
    {
      en: `When Cursor asks to run a ${SERVER_NAME} tool, add it to the allowlist. Otherwise each wait needs a click.`,
      zh: `Cursor 询问是否运行 ${SERVER_NAME} 的工具时，请把它加入允许列表，否则每次等待都要点一次。`,
    },
    {
      en: `If Cursor does not list the server, open ${deeplink(machine)}`,
      zh: `如果 Cursor 没有列出该服务器，请打开 ${deeplink(machine)}`,
    },
  ],
});
