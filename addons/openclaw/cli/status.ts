import type { Language, Localized } from '../../../core/language.ts';
import { VERSION } from '../../../core/version.ts';
import { currentStatus } from '../../brain/cli/control.ts';
import { findBridge, openClawVersion } from '../clients/bridge.ts';
import { readCatalog } from '../clients/catalog.ts';
import { readConfig } from '../clients/config.ts';
import { findGateway, probeGateway } from '../clients/gateway.ts';
import { providerIn } from '../clients/provider.ts';

const NOT_SET_UP = {
  en: 'Not set up. Run "pchat openclaw setup".',
  zh: '尚未配置，请运行“pchat openclaw setup”。',
};

const CHINESE_STATES: Record<string, string> = {
  off: '已关闭',
  starting: '启动中',
  running: '运行中',
  crashed: '已中断',
  up: '运行中',
  down: '没有应答',
  unauthorized: '拒绝了令牌',
};

export async function bridgeStatus(env: NodeJS.ProcessEnv): Promise<{ facts: object; words: Localized }> {
  const bridge = await findBridge(env);
  const config = await readConfig(bridge);
  const provider = providerIn(config);
  const gateway = await findGateway(bridge, config, env);
  const { process: brain } = await currentStatus();
  const facts = {
    version: VERSION,
    setUpBy: provider?.version ?? null,
    openClawVersion: (await openClawVersion(bridge)) ?? null,
    configPath: bridge.configPath,
    primary: provider?.primary ?? null,
    fallbacks: provider?.fallbacks ?? [],
    models: provider?.models ?? [],
    brain: { state: brain?.phase ?? 'off', url: brain?.url },
    gateway: { state: provider ? await probeGateway(gateway) : 'not asked', url: gateway.url },
    clients: bridge.clients,
    tools: (await readCatalog(bridge, config, env)).tools.map(({ name }) => name),
  };
  const { openClawVersion: version, configPath, primary, fallbacks, models, tools, clients } = facts;
  const at = brain?.url ?? '';
  const lines = {
    en: [
      `Set up by: Persistent Chat ${facts.setUpBy} (this is ${VERSION})`,
      `Models: ${[primary ?? 'another provider', ...fallbacks].join(' → ')} (${models.length} registered)`,
      `Brain: ${facts.brain.state}${at && ` at ${at}`}`,
      `Gateway: ${facts.gateway.state} at ${gateway.url}`,
      `Plugin tools: ${tools.length}, for ${clients.join(', ')}`,
    ],
    zh: [
      `配置来自：Persistent Chat ${facts.setUpBy}（当前是 ${VERSION}）`,
      `模型：${[primary ?? '其他提供方', ...fallbacks].join(' → ')}（已登记 ${models.length} 个）`,
      `大脑：${CHINESE_STATES[facts.brain.state]}${at && `，${at}`}`,
      `Gateway：${CHINESE_STATES[facts.gateway.state]}，${gateway.url}`,
      `插件工具：${tools.length} 个，提供给 ${clients.join('、')}`,
    ],
  };
  const rest = (language: Language): string => (provider ? lines[language].join('\n') : NOT_SET_UP[language]);
  const words = {
    en: `OpenClaw: ${version ?? 'not on the PATH'}; config ${configPath}\n${rest('en')}`,
    zh: `OpenClaw：${version ?? '不在 PATH 里'}；配置文件 ${configPath}\n${rest('zh')}`,
  };
  return { facts, words };
}
