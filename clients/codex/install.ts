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
import { type Installer, isFound } from '../install/installer.ts';
import { opencodeInstaller } from '../opencode/install.ts';
import { configsIn, formerListings, listedInstructions, unreadName } from '../opencode/instructions.ts';
import { RULE_FILES } from '../rule-files.ts';
import { codex } from './client.ts';
import { codexHooks } from './hooks.ts';
import { codexFolder, projectConfig, projectReadLimit, sharedRule, userReadLimit } from './instructions.ts';
import { untrustedEvents } from './trust.ts';

/** Codex allows hooks on these events 3 s at most, and warns of a longer limit. */
const HURRIED_EVENTS = ['Interrupt', 'SessionEnd'];

export const codexInstaller: Installer = {
  client: codex,
  signs: (site) => ({ commands: ['codex'], paths: [codexFolder(site)] }),
  untrustedHooks: (site) => untrustedEvents(codexFolder(site)),

  userFiles(site, projects = []) {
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
        userReadLimit(site, projects),
      ]),
      configFile(join(codexFolder(site), 'hooks.json'), [
        hooks(Object.keys(codexHooks.events), handlerFor, 'grouped'),
      ]),
    ];
  },

  projectFiles(site, project) {
    const override = join(project, RULE_FILES.codexOverride);
    // A new AGENTS.md also changes what OpenCode reads.
    const affectsOpenCode = isFound(opencodeInstaller, site) && unreadName(site, project);
    return [
      ...sharedRule(site, project),
      ...(existsSync(override) ? [ruleBlock(override, site.language)] : []),
      configFile(projectConfig(project), [
        noServers(() => [['mcp_servers']]),
        projectReadLimit(site, project),
      ]),
      ...(affectsOpenCode ? [configFile(configsIn(project)[0], [listedInstructions(site, project)])] : []),
    ];
  },
  formerFiles: formerListings,

  steps: () => [
    {
      en: 'Restart Codex, trust the folder if it asks, and trust the hooks when it asks or with /hooks. Until then it skips them in silence.',
      zh: '重启 Codex，在它询问时信任该文件夹和这些钩子（钩子也可用 /hooks）。在此之前，它会不加提示地跳过钩子。',
    },
  ],
};
