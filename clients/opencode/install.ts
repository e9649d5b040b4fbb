import type { Client } from '../client.ts';
import * as agentsMd from '../install/agents-md.ts';
import { CALL_LIMIT_MS, LONG_HOLD_MS, serverEntries } from '../install/commands.ts';
import { configFile, type Part } from '../install/edits/config-file.ts';
import { noServers, servers, setting } from '../install/edits/config-parts.ts';
import type { Installer } from '../install/installer.ts';
import { SERVER_NAME } from '../names.ts';

const noDuplicate = noServers(() => [['mcp']]);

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

export const opencodeInstaller = (client: Client): Installer => ({
  client,
  signs: agentsMd.opencodeSigns,

  userFiles(machine) {
    const entries = serverEntries(machine, {
      holdMs: LONG_HOLD_MS,
      entry: ({ command, args, env }) => ({
        type: 'local',
        command: [command, ...args],
        environment: env,
        timeout: CALL_LIMIT_MS,
      }),
    });
    const [used, other] = agentsMd.opencodeConfigs(agentsMd.opencodeFolder(machine));
    return [
      configFile(used, [servers(['mcp'], entries), ...machine.toolsets.map(askFirst)]),
      configFile(other, [noDuplicate]),
    ];
  },

  projectFiles(machine, project) {
    const [used, other] = agentsMd.opencodeConfigs(project);
    return [
      ...agentsMd.sharedRule(machine, project),
      configFile(used, [noDuplicate, agentsMd.opencodeListing(machine, project)]),
      configFile(other, [noDuplicate]),
    ];
  },
  formerFiles: agentsMd.formerListings,

  steps: () => [
    {
      en: 'Restart OpenCode. It has no command hooks, so an agent that ends its turn there stays OFF until you prompt it.',
      zh: '重启 OpenCode。它没有命令钩子，Agent 一旦结束回合就会保持 OFF，直到你再次发消息。',
    },
  ],
});
