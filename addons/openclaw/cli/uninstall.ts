import type { Site } from '../../../clients/install/installer.ts';
import { INSTALLERS } from '../../../clients/install/installers.ts';
import type { SetupResult } from '../../../core/api/setup.ts';
import { applyChange } from '../../brain/cli/control.ts';
import { findBridge, recordBridge } from '../clients/bridge.ts';
import { providerEdit } from '../clients/provider.ts';
import { changeFiles } from './files.ts';

const RESTART = {
  en: 'Restart the Gateway. The brain is off now; "pchat brain start" turns it on for other callers.',
  zh: '重启 Gateway。大脑已关闭；如有其他程序要用，请运行 "pchat brain start"。',
};

export async function uninstall(site: Site): Promise<SetupResult> {
  const bridge = await findBridge(site.env);
  // Every client, since "pchat install --toolset openclaw" writes the same entry.
  const clients = INSTALLERS.map(({ client }) => client.id);
  const all = await changeFiles(site, 'uninstall', { config: providerEdit(bridge.configPath), clients });
  const changes = all.filter(({ action }) => action !== 'unchanged');
  if (!changes.some(({ action }) => action === 'skipped')) await recordBridge(site.env, undefined);
  if (!changes.some(({ client, action }) => client === 'OpenClaw' && action !== 'skipped'))
    return { changes, steps: [] };
  await applyChange({ enabled: false });
  return { changes, steps: [{ client: 'OpenClaw', text: RESTART[site.language] }] };
}
