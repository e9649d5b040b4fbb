import { join } from 'node:path';
import * as agentsMd from '../install/agents-md.ts';
import { CALL_LIMIT_MS, LONG_HOLD_MS, serverEntries } from '../install/commands.ts';
import { configFile, type Part } from '../install/edits/config-file.ts';
import { noServers, servers, setting } from '../install/edits/config-parts.ts';
import type { Installer, Machine } from '../install/installer.ts';
import { SERVER_NAME } from '../names.ts';
import { opencode } from './client.ts';
import { copyPlugin } from './plugin-copy.ts';
import { pluginLoader, quickStart } from './plugin-files.ts';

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

/** The config folders that OpenCode reads in every project, beside its usual one. */
const otherFolders = ({ env, userHome }: Machine): string[] =>
  [join(userHome, '.opencode'), env.OPENCODE_CONFIG_DIR ?? ''].filter(Boolean);

export const opencodeInstaller: Installer = {
  client: opencode,
  signs: agentsMd.opencodeSigns,
  prepare: ({ home }) => copyPlugin(home),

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
    const folder = agentsMd.opencodeFolder(machine);
    const [used, other] = agentsMd.opencodeConfigs(folder);
    return [
      configFile(used, [servers(['mcp'], entries), ...machine.toolsets.map(askFirst)]),
      configFile(other, [noDuplicate]),
      pluginLoader(machine, folder),
      ...quickStart(folder, { isMadeByUs: true }),
      ...otherFolders(machine).flatMap((each) => quickStart(each)),
    ];
  },

  projectFiles(machine, project) {
    const [used, other] = agentsMd.opencodeConfigs(project);
    return [
      ...agentsMd.sharedRule(machine, project),
      configFile(used, [noDuplicate, agentsMd.opencodeListing(machine, project)]),
      configFile(other, [noDuplicate]),
      ...quickStart(join(project, '.opencode')),
    ];
  },
  formerFiles: agentsMd.formerListings,

  steps: () => [{ en: 'Restart OpenCode.', zh: '重启 OpenCode。' }],
};
