import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CALL_LIMIT_MS, LONG_HOLD_MS, serverEntries } from '../install/commands.ts';
import { configFile, type Part } from '../install/edits/config-file.ts';
import { ruleBlock } from '../install/edits/rule.ts';
import { noServers, servers } from '../install/edits/servers.ts';
import { setting } from '../install/edits/settings.ts';
import { folderOf, type Installer, type Site } from '../install/installer.ts';
import { SERVER_NAME } from '../names.ts';
import { RULE_FILES } from '../rule-files.ts';
import { opencode } from './client.ts';

const configFolder = (site: Site): string => join(folderOf(site, 'XDG_CONFIG_HOME', '.config'), 'opencode');
const noDuplicate = (path: string) => configFile(path, [noServers(() => [['mcp']])]);

/** OpenCode runs any MCP tool unasked, unless it is told otherwise. */
function askFirst(toolset: string): Part {
  const part = setting('server', ['permission', `${SERVER_NAME}-${toolset}_*`], 'ask', {
    en: 'so that these tools need your approval',
    zh: '使这些工具需经你批准',
  });
  return {
    ...part,
    apply(draft) {
      // A single word is the person's choice for every tool.
      if (typeof draft.get(['permission']) !== 'string') part.apply(draft);
    },
  };
}

export const opencodeInstaller: Installer = {
  client: opencode,
  signs: (site) => ({ commands: ['opencode'], paths: [configFolder(site)] }),

  userFiles(site) {
    const entries = serverEntries(site, {
      holdMs: LONG_HOLD_MS,
      entry: ({ command, args, env }) => ({
        type: 'local',
        command: [command, ...args],
        environment: env,
        timeout: CALL_LIMIT_MS,
      }),
    });
    const plain = join(configFolder(site), 'opencode.json');
    const commented = `${plain}c`;
    // OpenCode merges the two.
    const [used, other] =
      existsSync(commented) && !existsSync(plain) ? [commented, plain] : [plain, commented];
    return [
      configFile(used, [servers(['mcp'], entries), ...site.toolsets.map(askFirst)]),
      noDuplicate(other),
    ];
  },

  projectFiles: (site, project) => [
    ruleBlock(join(project, RULE_FILES.agents), site.language),
    noDuplicate(join(project, 'opencode.json')),
    noDuplicate(join(project, 'opencode.jsonc')),
  ],

  steps: (_, projects) => [
    {
      en: 'Restart OpenCode. It has no command hooks, so an agent that ends its turn there stays OFF until you prompt it.',
      zh: '重启 OpenCode。它没有命令钩子，Agent 一旦结束回合就会保持 OFF，直到你再次发消息。',
    },
    ...projects
      .filter((project) => existsSync(join(project, RULE_FILES.claudeMemory)))
      .map((project) => ({
        en: `In ${project}, OpenCode reads AGENTS.md in place of CLAUDE.md. To keep both, list CLAUDE.md under "instructions" in opencode.json.`,
        zh: `在 ${project} 中，OpenCode 会读 AGENTS.md 而不读 CLAUDE.md。两者都要的话，请把 CLAUDE.md 列入 opencode.json 的 "instructions"。`,
      })),
  ],
};
