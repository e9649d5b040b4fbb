import { brainCheck } from '../../../addons/brain/hub/doctor.ts';
import { terminalCheck } from '../../../addons/terminals/hub/doctor.ts';
import type { Check } from '../../../core/api/setup.ts';
import { mirrorCheck } from '../../backup/mirror/doctor.ts';
import { channelChecks } from '../../channels/doctor.ts';
import { gateCheck } from '../../gate/doctor.ts';
import { type CheckContext, type Checker, wordFinding } from '../../lib/doctor-check.ts';
import { keptFolderChecks } from '../../retention/doctor.ts';
import { clientChecks, ruleChecks } from './clients.ts';
import { hookRoundTrip, hubVersion, serverRoundTrip, sessionLink } from './connection.ts';
import { diskSpace, homeAccess, launcher } from './machine.ts';

/** In order: the round trip starts a hub if there is none, and the checks after it need one. */
const CHECKERS: Checker[] = [
  homeAccess,
  diskSpace,
  ...keptFolderChecks,
  launcher,
  clientChecks,
  ruleChecks,
  gateCheck,
  serverRoundTrip,
  hubVersion,
  hookRoundTrip,
  terminalCheck,
  mirrorCheck,
  channelChecks,
  brainCheck,
  sessionLink,
];

export async function runChecks(context: CheckContext, more: Checker[] = []): Promise<Check[]> {
  const checks: Check[] = [];
  for (const checker of [...CHECKERS, ...more]) {
    checks.push(...(await checker(context)).map((finding) => wordFinding(finding, context.machine)));
  }
  return checks;
}
