import { brainCapability } from '../addons/brain/hub/routes.ts';
import { openClawCapability } from '../addons/openclaw/hub/capability.ts';
import { terminalsCapability } from '../addons/terminals/hub/routes.ts';
import { interruptsCapability } from './activity/interrupts.ts';
import { activityCapability } from './activity/routes.ts';
import { mirrorCapability } from './backup/mirror/routes.ts';
import { changesCapability } from './changes/routes.ts';
import { channelsCapability } from './channels/routes.ts';
import { codexCapability } from './codex/capability.ts';
import { contextCapability } from './context/routes.ts';
import { serveCursorCheck } from './cursor-check/routes.ts';
import { DataCatalog } from './data.ts';
import { serveDemo } from './demo/routes.ts';
import { serveDevices } from './devices/routes.ts';
import { serveEventStream } from './events.ts';
import { gateCapability } from './gate/routes.ts';
import { goalsCapability } from './goals/routes.ts';
import type { Capability } from './hub.ts';
import { serveNotices } from './notices.ts';
import { openCodeCapability } from './opencode/capability.ts';
import { servePanel } from './panel/routes.ts';
import { readinessCapability } from './readiness/routes.ts';
import { watchAttachments } from './recovery/lost-attachments.ts';
import { reportCapability } from './report/routes.ts';
import { requestsCapability } from './requests/routes.ts';
import { retentionCapability } from './retention/routes.ts';
import { runsCapability } from './runs/routes.ts';
import { serveAgents } from './sessions/agent-routes.ts';
import { controlsCapability } from './sessions/control-routes.ts';
import { watchInterruptions } from './sessions/hook-interruptions.ts';
import { serveJoining } from './sessions/join-routes.ts';
import { serveMessages } from './sessions/messages.ts';
import { followTabTitles } from './sessions/tab-titles.ts';
import { serveTools } from './sessions/tools.ts';
import { takeUnheardReports } from './sessions/unheard-reports.ts';
import { serveSetup } from './setup/routes.ts';
import { serveSystem } from './system/routes.ts';
import { serveSignIn } from './system/sign-in-routes.ts';
import { triggersCapability } from './triggers/routes.ts';
import { usageCapability } from './usage/meter.ts';
import { wakingCapability } from './waking/routes.ts';

/** Set up in this order. The router tries routes in order too, so the busiest come first. */
export const CAPABILITIES: Capability[] = [
  { start: serveTools },
  { start: serveAgents },
  { start: serveMessages },
  controlsCapability,
  wakingCapability,
  { start: serveSystem },
  { start: serveEventStream },
  { start: watchAttachments },
  { start: serveNotices },
  { start: serveSignIn },
  requestsCapability,
  gateCapability,
  goalsCapability,
  changesCapability,
  reportCapability,
  usageCapability,
  contextCapability,
  { start: serveDemo },
  { start: serveSetup },
  { start: serveCursorCheck },
  { start: watchInterruptions },
  { start: followTabTitles },
  { start: servePanel },
  terminalsCapability,
  brainCapability,
  openClawCapability,
  activityCapability,
  interruptsCapability,
  codexCapability,
  openCodeCapability,
  runsCapability,
  triggersCapability,
  channelsCapability,
  readinessCapability,
  retentionCapability,
  mirrorCapability,
  { start: serveJoining },
  { start: serveDevices },
  // Last, so that all the others hear of these reports.
  { start: (hub) => ({ resume: () => takeUnheardReports(hub) }) },
];

export const CATALOG = new DataCatalog(CAPABILITIES.flatMap(({ data }) => data ?? []));
