import { hub } from '../../../cli/hub.ts';
import type { Site } from '../../../clients/install/installer.ts';
import type { Check } from '../../../core/api/setup.ts';
import { check, wordFinding } from '../../../hub/setup/doctor/check.ts';
import { findBridge } from '../clients/bridge.ts';
import { readConfig } from '../clients/config.ts';
import { BRAIN_CHECKS } from './checks/brain.ts';
import { CONFIG_CHECKS } from './checks/config.ts';
import { TOOL_CHECKS } from './checks/tools.ts';

/** Every check runs, whatever the others found. A config that cannot be read is the first one's to report. */
export async function runDoctor(site: Site): Promise<Check[]> {
  const bridge = await findBridge(site.env);
  const config = await readConfig(bridge).catch(() => ({}));
  const checkers = [...CONFIG_CHECKS, ...BRAIN_CHECKS, ...TOOL_CHECKS].map(({ judge, ...about }) =>
    check(about, () => judge({ site, bridge, config })),
  );
  const findings = await Promise.all(checkers.map((checker) => checker({ site, hub })));
  return findings.flat().map((finding) => wordFinding(finding, site));
}
