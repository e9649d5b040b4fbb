import { existsSync } from 'node:fs';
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
import { hooksSwitch } from '../install/edits/settings.ts';
import { folderOf, type Installer, type Site } from '../install/installer.ts';
import { RULE_FILES } from '../rule-files.ts';
import { codex } from './client.ts';
import { codexHooks } from './hooks.ts';
import { untrustedEvents } from './trust.ts';

/** Codex allows hooks on these events 3 s at most, and warns of a longer limit. */
const HURRIED_EVENTS = ['Interrupt', 'SessionEnd'];

const codexFolder = (site: Site): string => folderOf(site, 'CODEX_HOME', '.codex');

export const codexInstaller: Installer = {
  client: codex,
  signs: (site) => ({ commands: ['codex'], paths: [codexFolder(site)] }),
  untrustedHooks: (site) => untrustedEvents(codexFolder(site)),

  userFiles(site) {
    const entries = serverEntries(site, {
      holdMs: LONG_HOLD_MS,
      entry: (command) => ({ ...command, tool_timeout_sec: CALL_LIMIT_MS / 1000 }),
      // From code mode a call returns after 31 s while the wait goes on, and a deferred tool is unseen.
      chatOnly: { omit_tools_from: ['code_mode', 'deferred'], default_tools_approval_mode: 'approve' },
    });
    const handlerFor = (event: string) => ({
      type: 'command',
      command: hookCommand(site, codex.id, { needsCallOperator: true }),
      timeout: HURRIED_EVENTS.includes(event) ? 3 : HOOK_TIMEOUT_SECONDS,
    });
    return [
      configFile(join(codexFolder(site), 'config.toml'), [
        servers(['mcp_servers'], entries),
        hooksSwitch(['features', 'hooks'], false),
      ]),
      configFile(join(codexFolder(site), 'hooks.json'), [
        hooks(Object.keys(codexHooks.events), handlerFor, 'grouped'),
      ]),
    ];
  },

  projectFiles(site, project) {
    const override = join(project, RULE_FILES.codexOverride);
    return [
      ruleBlock(join(project, RULE_FILES.agents), site.language),
      ...(existsSync(override) ? [ruleBlock(override, site.language)] : []),
      configFile(join(project, '.codex', 'config.toml'), [noServers(() => [['mcp_servers']])]),
    ];
  },

  steps: () => [
    {
      en: 'Restart Codex, and trust the hooks when it asks, or with /hooks. Until then it skips them in silence.',
      zh: '重启 Codex，在它询问时（或用 /hooks）信任这些钩子。在此之前，它会不加提示地跳过钩子。',
    },
  ],
};
