import { installersNamed } from '../../../../clients/install/installers.ts';
import { inspect } from '../../../../clients/install/status.ts';
import { launcherCommand } from '../../../../host/launcher.ts';
import { fail, pass, runCommand, warn } from '../../../../hub/setup/doctor/check.ts';
import { withServer } from '../../../../hub/setup/doctor/probe.ts';
import { readCatalog } from '../../clients/catalog.ts';
import { findGateway, probeGateway } from '../../clients/gateway.ts';
import { toolsetEntry } from '../../clients/toolset-entry.ts';
import { type BridgeCheck, NOT_SET_UP, UPGRADE } from './check.ts';

const START_GATEWAY = runCommand('openclaw gateway run');

export const TOOL_CHECKS: BridgeCheck[] = [
  {
    id: 'gateway',
    title: 'Gateway',
    fix: START_GATEWAY,
    async judge({ site, bridge, config }) {
      const gateway = await findGateway(bridge, config, site.env);
      const { url } = gateway;
      const state = await probeGateway(gateway);
      if (state === 'up') return pass(url);
      if (state === 'down')
        return fail(
          { en: `No Gateway answers at ${url}.`, zh: `${url} 上没有 Gateway 应答。` },
          START_GATEWAY,
        );
      return fail(
        { en: `${url} refuses the token.`, zh: `${url} 拒绝了令牌。` },
        {
          en: 'Check gateway.auth in openclaw.json, or set OPENCLAW_GATEWAY_TOKEN.',
          zh: '请检查 openclaw.json 的 gateway.auth，或设置 OPENCLAW_GATEWAY_TOKEN。',
        },
      );
    },
  },
  {
    id: 'tools',
    title: { en: 'Plugin tools', zh: '插件工具' },
    fix: runCommand('openclaw plugins list'),
    async judge({ site, bridge, config }) {
      const { tools, problems } = await readCatalog(bridge, config, site.env);
      if (problems.length > 0) return warn(problems.join(' '), runCommand('openclaw plugins list'));
      return pass({ en: `${tools.length} found`, zh: `找到 ${tools.length} 个` });
    },
  },
  {
    id: 'entries',
    title: { en: 'MCP entries', zh: 'MCP 配置' },
    fix: UPGRADE,
    async judge({ site, bridge }) {
      const files = await inspect(
        site,
        installersNamed(bridge.clients).flatMap((installer) => toolsetEntry(site, installer)),
      );
      const wrong = files.find(({ problem, pending }) => problem || pending.length > 0);
      if (wrong) return fail(`${wrong.edit.path}: ${wrong.problem ?? wrong.pending.join()}`, UPGRADE);
      return files.length > 0 ? pass(files.map(({ edit }) => edit.path).join(', ')) : NOT_SET_UP;
    },
  },
  {
    id: 'toolset',
    title: { en: 'The toolset answers', zh: '工具集可以应答' },
    fix: UPGRADE,
    async judge({ site, bridge }) {
      if (bridge.clients.length === 0) return NOT_SET_UP;
      const server = { ...launcherCommand(site.home, ['mcp', '--toolset', 'openclaw']), env: {} };
      const listing = await withServer(server, (probe) => probe.call('openclaw_discover', {}));
      // Only a failure starts with a marker.
      return listing.startsWith('[') ? fail(listing, UPGRADE) : pass('openclaw_discover');
    },
  },
];
