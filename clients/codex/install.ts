import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as agentsMd from '../install/agents-md.ts';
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
import { hooks, hooksSwitch, noServers, servers } from '../install/edits/config-parts.ts';
import { ruleBlock } from '../install/edits/rule.ts';
import { type Installer, isFound } from '../install/installer.ts';
import { codex } from './client.ts';
import { untrustedEvents } from './trust.ts';

/** Codex allows hooks on these events 3 s at most, and warns of a longer limit. */
const HURRIED_EVENTS = ['Interrupt', 'SessionEnd'];

/** A field that a payload lacks would fail the hook. */
const TOOL_HOOKS: Record<string, object> = {
  PreToolUse: toolHookHandler(TOOL_HOOK_FIELDS),
  PostToolUse: toolHookHandler([...TOOL_HOOK_FIELDS, 'tool_response']),
};

export const codexInstaller: Installer = {
  client: codex,
  signs: (machine) => ({ commands: ['codex'], paths: [agentsMd.codexFolder(machine)] }),
  untrustedHooks: (machine) => untrustedEvents(agentsMd.codexFolder(machine), codex),

  userFiles(machine, projects = []) {
    const entries = serverEntries(machine, {
      holdMs: LONG_HOLD_MS,
      entry: (command) => ({ ...command, tool_timeout_sec: CALL_LIMIT_MS / 1000 }),
      // From code mode a call returns after 31 s while the wait goes on, and a deferred tool is unseen.
      chatOnly: { omit_tools_from: ['code_mode', 'deferred'], default_tools_approval_mode: 'approve' },
    });
    const handlerFor = (event: string) =>
      TOOL_HOOKS[event] ?? {
        ...hookHandler(machine, codex, { needsCallOperator: true }),
        ...(HURRIED_EVENTS.includes(event) && { timeout: 3 }),
        ...(event === 'PermissionRequest' && { timeout: HELD_HOOK_TIMEOUT_SECONDS }),
      };
    return [
      configFile(join(agentsMd.codexFolder(machine), 'config.toml'), [
        servers(['mcp_servers'], entries),
        hooksSwitch(['features', 'hooks'], false),
        agentsMd.userReadLimit(machine, projects),
      ]),
      configFile(join(agentsMd.codexFolder(machine), 'hooks.json'), [hooks(codex, handlerFor, 'grouped')]),
    ];
  },

  projectFiles(machine, project) {
    const override = join(project, agentsMd.OVERRIDE_FILE);
    // A new AGENTS.md also changes what OpenCode reads.
    const hasOpenCode = isFound({ signs: agentsMd.opencodeSigns }, machine);
    const listing = hasOpenCode ? agentsMd.opencodeListing(machine, project) : [];
    return [
      ...agentsMd.sharedRule(machine, project),
      ...(existsSync(override) ? [ruleBlock(override, machine.language)] : []),
      configFile(agentsMd.codexProjectConfig(project), [
        noServers(() => [['mcp_servers']]),
        agentsMd.projectReadLimit(machine, project),
      ]),
      ...(listing.length > 0 ? [configFile(agentsMd.opencodeConfigs(project)[0], listing)] : []),
    ];
  },
  formerFiles: agentsMd.formerListings,

  steps: () => [
    {
      en: 'Restart Codex, trust the folder if it asks, and trust the hooks when it asks or with /hooks. Until then it skips them in silence.',
      zh: '重启 Codex，在它询问时信任该文件夹和这些钩子（钩子也可用 /hooks）。在此之前，它会不加提示地跳过钩子。',
    },
  ],
};
