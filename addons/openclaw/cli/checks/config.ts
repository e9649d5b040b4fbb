import { readFile, stat } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import which from 'which';
import { valueAt } from '../../../../clients/install/formats/format.ts';
import { launch } from '../../../../clients/runners/launch.ts';
import { withoutSecrets } from '../../../../core/text/without-secrets.ts';
import { VERSION } from '../../../../core/version.ts';
import { quoteForShell } from '../../../../host/launcher.ts';
import { fail, pass, runCommand, warn } from '../../../../hub/setup/doctor/check.ts';
import { openClawVersion } from '../../clients/bridge.ts';
import { readConfig } from '../../clients/config.ts';
import { agentsElsewhere, PROVIDER, providerIn } from '../../clients/provider.ts';
import { type BridgeCheck, NOT_SET_UP, SET_UP, UPGRADE } from './check.ts';

const VALIDATE_WITHIN_MS = 90_000;
const OLD_PLUGIN = 'openclaw-cursor-brain';

/** What follows each key, read without a parser, since the config may be broken. */
function valuesIn(config: string): string[] {
  return config.match(/(?<=:\s{0,20}["']?)[^\s"',{}[\]]{8,}/g) ?? [];
}

export const CONFIG_CHECKS: BridgeCheck[] = [
  {
    id: 'config',
    title: { en: "OpenClaw's config", zh: 'OpenClaw 配置' },
    fix: {
      en: 'Mend the file, or create it with: openclaw onboard',
      zh: '请修正该文件，或用 openclaw onboard 创建。',
    },
    async judge({ bridge, site }) {
      const path = bridge.configPath;
      const { mode } = await stat(path);
      await readConfig(bridge);
      if (site.platform === 'win32' || (mode & 0o044) === 0) return pass(path);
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
    async judge({ bridge, site }) {
      const command = await which('openclaw', { nothrow: true });
      const absent = { en: '"openclaw" is not on the PATH.', zh: 'PATH 里没有 "openclaw"。' };
      if (!command) return warn(absent, runCommand('npm install -g openclaw'));
      const env = {
        ...site.env,
        OPENCLAW_CONFIG_PATH: bridge.configPath,
        OPENCLAW_STATE_DIR: bridge.stateFolder,
      };
      const signal = AbortSignal.timeout(VALIDATE_WITHIN_MS);
      const run = launch(command, ['config', 'validate'], '', { cwd: site.userHome, env, signal });
      const [said, problem] = await Promise.all([text(run.child.stdout), run.closed]).finally(run.end);
      if (problem) {
        // It may quote the line that it refuses.
        const values = valuesIn(await readFile(bridge.configPath, 'utf8').catch(() => ''));
        throw new Error(withoutSecrets(`${problem} ${said} ${run.complaint()}`, values).slice(0, 600));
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
      return warn(
        {
          en: `Written by ${version}, and this is ${VERSION}.`,
          zh: `由 ${version} 写入，当前是 ${VERSION}。`,
        },
        UPGRADE,
      );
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
];
