import { join } from 'node:path';
import type { Localized } from '../../core/language.ts';
import { gateOff } from '../../core/wording/gate.ts';
import { launcherPath } from '../../host/launcher.ts';
import { CHAT_TOOLS } from '../hooks/protocol.ts';
import { changeFile } from '../install/change-file.ts';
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
import { entriesAt } from '../install/formats/format.ts';
import type { FileEdit, Installer, Machine } from '../install/installer.ts';
import { SERVER_NAME } from '../names.ts';
import { cursor, RULE_FILE } from './client.ts';
import { readAllowlists, saveAllowlists } from './gate/allowlists.ts';
import { gateHooks } from './gate/hooks.ts';
import { flawsOfHooksFile } from './hooks-file.ts';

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

export function hooksFile(machine: Machine): FileEdit {
  const handlerFor = (event: string) => ({
    // On every event, so that the hub knows that the stop hook will stay before it lets a turn end.
    command: `${hookCommand(machine, cursor.id)} --wake`,
    timeout: event === 'stop' ? HELD_HOOK_TIMEOUT_SECONDS : HOOK_TIMEOUT_SECONDS,
    // Cursor would stop calling back after five turns of a night. The hub has its own limit.
    ...(event === 'stop' && { loop_limit: null }),
    ...(event.endsWith('MCPExecution') && { matcher: CHAT_TOOLS }),
  });
  return configFile(join(machine.userHome, '.cursor', 'hooks.json'), [
    versionKey(),
    hooks(cursor, handlerFor, 'flat'),
    gateHooks(machine),
    watchFor('hooks', flawsOfHooksFile),
  ]);
}

/** Of all projects, if none is named. The gate's hooks go with the last. */
export async function removeGates(machine: Machine, projects?: string[]): Promise<Localized[]> {
  const lists = Object.entries(readAllowlists(machine.home));
  const kept = lists.filter(([project]) => projects && !projects.includes(project));
  if (kept.length === lists.length) return [];
  await saveAllowlists(machine.home, Object.fromEntries(kept));
  const task = { client: cursor.id, edit: hooksFile(machine), launcher: launcherPath(machine.home) };
  // With none named, an uninstall of that file follows.
  if (projects) await changeFile(machine, { ...task, direction: 'install', newMode: 0o600 }, false);
  return lists.filter((each) => !kept.includes(each)).map(([project]) => gateOff(project));
}

export const cursorInstaller: Installer = {
  client: cursor,
  signs: ({ userHome }) => ({ commands: ['cursor', 'cursor-agent'], paths: [join(userHome, '.cursor')] }),
  deeplink,
  forget: removeGates,

  userFiles(machine) {
    // No hold is written: Cursor has no setting for its limit, so the hub finds it out.
    const entries = serverEntries(machine, { entry: (command) => ({ type: 'stdio', ...command }) });
    return [
      configFile(join(machine.userHome, '.cursor', 'mcp.json'), [servers(['mcpServers'], entries)]),
      hooksFile(machine),
    ];
  },

  projectFiles: (machine, project) => [
    ruleFile(join(project, RULE_FILE), machine.language, [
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
};
