import { once } from 'node:events';
import { readFile, stat } from 'node:fs/promises';
import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import which from 'which';
import { hub } from '../../../cli/hub.ts';
import { valueAt } from '../../../clients/install/formats/format.ts';
import type { Machine } from '../../../clients/install/installer.ts';
import { installersNamed } from '../../../clients/install/installers.ts';
import { inspect } from '../../../clients/install/status.ts';
import { launch } from '../../../clients/runners/run.ts';
import type { Check } from '../../../core/api/setup.ts';
import { withoutSecrets } from '../../../core/text/without-secrets.ts';
import { VERSION } from '../../../core/version.ts';
import { launcherCommand, quoteForShell } from '../../../host/launcher.ts';
import {
  check,
  fail,
  pass,
  runCommand,
  type Verdict,
  warn,
  wordFinding,
} from '../../../hub/lib/doctor-check.ts';
import { withServer } from '../../../hub/setup/doctor/connection.ts';
import { currentStatus } from '../../brain/cli/control.ts';
import { Agent } from '../../brain/hub/agent.ts';
import { ABOUT_BRAIN, BRAIN_IS_OFF, brainVerdict } from '../../brain/hub/doctor.ts';
import { settingsInForce } from '../../brain/hub/settings.ts';
import { type Bridge, findBridge, openClawVersion } from '../clients/bridge.ts';
import { readCatalog } from '../clients/catalog.ts';
import { readConfig } from '../clients/config.ts';
import { findGateway, probeGateway } from '../clients/gateway.ts';
import { agentsElsewhere, PROVIDER, providerIn } from '../clients/provider.ts';
import { toolsetEntry } from '../clients/toolset-entry.ts';

type BridgeCheck = Parameters<typeof check>[0] & {
  judge(context: { machine: Machine; bridge: Bridge; config: unknown }): Promise<Verdict>;
};

const SET_UP = runCommand('pchat openclaw setup');
const UPGRADE = runCommand('pchat openclaw upgrade');
const START_GATEWAY = runCommand('openclaw gateway run');
const NOT_SET_UP = fail({ en: 'It is not set up.', zh: '尚未配置。' }, SET_UP);

const VALIDATE_WITHIN_MS = 90_000;
const OLD_PLUGIN = 'openclaw-cursor-brain';

/** What follows each key, read without a parser, since the config may be broken. */
function valuesIn(config: string): string[] {
  return config.match(/(?<=:\s{0,20}["']?)[^\s"',{}[\]]{8,}/g) ?? [];
}

const CHECKS: BridgeCheck[] = [
  {
    id: 'config',
    title: { en: "OpenClaw's config", zh: 'OpenClaw 配置' },
    fix: {
      en: 'Mend the file, or create it with: openclaw onboard',
      zh: '请修正该文件，或用 openclaw onboard 创建。',
    },
    async judge({ bridge, machine }) {
      const path = bridge.configPath;
      const { mode } = await stat(path);
      await readConfig(bridge);
      if (machine.platform === 'win32' || (mode & 0o044) === 0) return pass(path);
      const detail = {
        en: `Other accounts can read the keys in ${path}.`,
        zh: `其他账户可以读到 ${path} 里的密钥。`,
      };
      return warn(detail, runCommand(`chmod 600 ${quoteForShell(path)}`));
    },
  },
  {
    id: 'config-accepted',
    title: { en: 'OpenClaw accepts it', zh: 'OpenClaw 接受该配置' },
    fix: runCommand('openclaw config validate'),
    async judge({ bridge, machine }) {
      const command = await which('openclaw', { nothrow: true });
      const absent = { en: '"openclaw" is not on the PATH.', zh: 'PATH 里没有 "openclaw"。' };
      if (!command) return warn(absent, runCommand('npm install -g openclaw'));
      const env = {
        ...machine.env,
        OPENCLAW_CONFIG_PATH: bridge.configPath,
        OPENCLAW_STATE_DIR: bridge.stateFolder,
      };
      const signal = AbortSignal.timeout(VALIDATE_WITHIN_MS);
      const run = launch(command, ['config', 'validate'], '', { cwd: machine.userHome, env, signal });
      const [said, problem] = await Promise.all([text(run.child.stdout), run.closed]).finally(run.end);
      if (problem) {
        // It may quote the line that it refuses.
        const values = valuesIn(await readFile(bridge.configPath, 'utf8').catch(() => ''));
        throw new Error(withoutSecrets(`${problem} ${said} ${run.stderr()}`, values).slice(0, 600));
      }
      return pass(`OpenClaw ${(await openClawVersion(bridge)) ?? ''}`.trim());
    },
  },
  {
    id: 'provider',
    title: { en: 'Provider', zh: '模型提供方' },
    fix: SET_UP,
    async judge({ config }) {
      const version = providerIn(config)?.version;
      if (!version) return NOT_SET_UP;
      if (version === VERSION) return pass(PROVIDER);
      const detail = {
        en: `Written by ${version}, and this is ${VERSION}.`,
        zh: `由 ${version} 写入，当前是 ${VERSION}。`,
      };
      return warn(detail, UPGRADE);
    },
  },
  {
    id: 'primary',
    title: { en: 'Primary model', zh: '主模型' },
    fix: SET_UP,
    async judge({ config }) {
      const primary = providerIn(config)?.primary;
      if (!primary) return warn({ en: "It is not one of the brain's.", zh: '不是大脑提供的模型。' }, SET_UP);
      const others = agentsElsewhere(config).join(', ');
      if (!others) return pass(primary);
      return warn(
        {
          en: `These agents use a model of their own: ${others}.`,
          zh: `这些 Agent 使用自己的模型：${others}。`,
        },
        {
          en: 'For one that should use the brain, remove its "model" in openclaw.json.',
          zh: '要让某个 Agent 使用大脑，请在 openclaw.json 里删除它的 "model"。',
        },
      );
    },
  },
  {
    id: 'old-plugin',
    title: { en: 'No rival plugin', zh: '没有冲突的插件' },
    fix: SET_UP,
    async judge({ config }) {
      const entry = valueAt(config, ['plugins', 'entries', OLD_PLUGIN]);
      if (!entry || valueAt(entry, ['enabled']) === false) return pass({ en: 'none', zh: '没有' });
      const detail = {
        en: `${OLD_PLUGIN} uses the same port and provider.`,
        zh: `${OLD_PLUGIN} 占用同一端口和提供方。`,
      };
      return fail(detail, runCommand(`openclaw plugins disable ${OLD_PLUGIN}`));
    },
  },
  {
    id: 'agent',
    title: { en: 'Agent and its models', zh: 'Agent 及其模型' },
    fix: runCommand('pchat brain config --help'),
    async judge({ machine: { home, env }, config }) {
      const agent = await Agent.open(home, await settingsInForce(home, env), env);
      const offered = (await agent.models()).map(({ id }) => id);
      if (agent.modelsError) throw new Error(agent.modelsError);
      const gone = providerIn(config)
        ?.models.filter((id) => !offered.includes(id))
        .join(', ');
      if (gone) return warn({ en: `It no longer offers ${gone}.`, zh: `它已不再提供 ${gone}。` }, UPGRADE);
      const path = await agent.binary();
      return pass({ en: `${path}, ${offered.length} models`, zh: `${path}，${offered.length} 个模型` });
    },
  },
  { ...ABOUT_BRAIN, judge: async () => brainVerdict((await currentStatus()).process) },
  {
    id: 'brain-access',
    title: { en: "OpenClaw has the brain's address and key", zh: 'OpenClaw 持有大脑的地址和密钥' },
    fix: UPGRADE,
    async judge({ config }) {
      const provider = providerIn(config);
      const url = (await currentStatus()).process?.url;
      if (!provider || !url) return provider ? BRAIN_IS_OFF : NOT_SET_UP;
      const { baseUrl, apiKey } = provider;
      const elsewhere = { en: `It has ${baseUrl}, not ${url}.`, zh: `地址是 ${baseUrl}，应为 ${url}。` };
      if (baseUrl !== url) return fail(elsewhere, UPGRADE);
      const headers = { authorization: `Bearer ${apiKey}` };
      const [response] = await once(
        get(`${url}/health`, { headers, agent: false, signal: AbortSignal.timeout(10_000) }),
        'response',
      );
      if (response.resume().statusCode === 200) return pass({ en: 'The key is accepted.', zh: '密钥有效。' });
      return fail({ en: 'The brain refuses its key.', zh: '大脑拒绝了它的密钥。' }, UPGRADE);
    },
  },
  {
    id: 'gateway',
    title: 'Gateway',
    fix: START_GATEWAY,
    async judge({ machine, bridge, config }) {
      const gateway = await findGateway(bridge, config, machine.env);
      const { url } = gateway;
      const state = await probeGateway(gateway);
      if (state === 'up') return pass(url);
      const silent = { en: `No Gateway answers at ${url}.`, zh: `${url} 上没有 Gateway 应答。` };
      if (state === 'down') return fail(silent, START_GATEWAY);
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
    async judge({ machine, bridge, config }) {
      const { tools, problems } = await readCatalog(bridge, config, machine.env);
      if (problems.length > 0) return warn(problems.join(' '), runCommand('openclaw plugins list'));
      return pass({ en: `${tools.length} found`, zh: `找到 ${tools.length} 个` });
    },
  },
  {
    id: 'entries',
    title: { en: 'MCP entries', zh: 'MCP 配置' },
    fix: UPGRADE,
    async judge({ machine, bridge }) {
      const edits = installersNamed(bridge.clients).flatMap((installer) => toolsetEntry(machine, installer));
      const files = await inspect(machine, edits);
      const wrong = files.find(({ problem, pending }) => problem || pending.length > 0);
      if (wrong) return fail(`${wrong.edit.path}: ${wrong.problem ?? wrong.pending.join()}`, UPGRADE);
      return files.length > 0 ? pass(files.map(({ edit }) => edit.path).join(', ')) : NOT_SET_UP;
    },
  },
  {
    id: 'toolset',
    title: { en: 'The toolset answers', zh: '工具集可以应答' },
    fix: UPGRADE,
    async judge({ machine, bridge }) {
      if (bridge.clients.length === 0) return NOT_SET_UP;
      const server = { ...launcherCommand(machine.home, ['mcp', '--toolset', 'openclaw']), env: {} };
      const listing = await withServer(server, (probe) => probe.call('openclaw_discover', {}));
      // Only a failure starts with a marker.
      return listing.startsWith('[') ? fail(listing, UPGRADE) : pass('openclaw_discover');
    },
  },
];

/** Every check runs, whatever the others found. A config that cannot be read is the first one's to report. */
export async function runDoctor(machine: Machine): Promise<Check[]> {
  const bridge = await findBridge(machine.env);
  const config = await readConfig(bridge).catch(() => ({}));
  const checkers = CHECKS.map(({ judge, ...about }) =>
    check(about, () => judge({ machine, bridge, config })),
  );
  const findings = await Promise.all(checkers.map((checker) => checker({ machine, hub })));
  return findings.flat().map((finding) => wordFinding(finding, machine));
}
