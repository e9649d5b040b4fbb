import { VERSION } from '../../../core/version.ts';
import { currentStatus } from '../../brain/cli/control.ts';
import { findBridge, openClawVersion } from '../clients/bridge.ts';
import { readCatalog } from '../clients/catalog.ts';
import { readConfig } from '../clients/config.ts';
import { findGateway, probeGateway } from '../clients/gateway.ts';
import { providerIn } from '../clients/provider.ts';

export async function bridgeStatus(env: NodeJS.ProcessEnv): Promise<{ facts: object; text: string }> {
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
  const lines = [
    `OpenClaw: ${facts.openClawVersion ?? 'not on the PATH'}; config ${facts.configPath}`,
    ...(provider
      ? [
          `Set up by: Persistent Chat ${provider.version} (this is ${VERSION})`,
          `Models: ${[facts.primary ?? 'another provider', ...facts.fallbacks].join(' → ')} (${facts.models.length} registered)`,
          `Brain: ${facts.brain.state}${brain?.url ? ` at ${brain.url}` : ''}`,
          `Gateway: ${facts.gateway.state} at ${gateway.url}`,
          `Plugin tools: ${facts.tools.length}, for ${facts.clients.join(', ')}`,
        ]
      : ['Not set up. Run "pchat openclaw setup".']),
  ];
  return { facts, text: lines.join('\n') };
}
