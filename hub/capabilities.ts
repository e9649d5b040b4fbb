import { serveAlerts } from './alerts/routes.ts';
import { serveMirror } from './backup/mirror/routes.ts';
import { serveBrain } from './brain/routes.ts';
import { serveLayers } from './context/routes.ts';
import { serveDemo } from './demo/routes.ts';
import { serveGoals } from './goals/routes.ts';
import type { Capability } from './hub.ts';
import { servePanel } from './panel/routes.ts';
import { serveRecovery } from './recovery/routes.ts';
import { serveRetention } from './retention/routes.ts';
import { serveAgents } from './sessions/agent-routes.ts';
import { serveControls } from './sessions/control-routes.ts';
import { watchInterruptions } from './sessions/hook-interruptions.ts';
import { serveJoining } from './sessions/join-routes.ts';
import { serveMessages } from './sessions/message-routes.ts';
import { takeUnheardReports } from './sessions/unheard-reports.ts';
import { serveSetup } from './setup/routes.ts';
import { serveEventStream } from './system/event-stream.ts';
import { serveSystem } from './system/routes.ts';
import { serveSignIn } from './system/sign-in-routes.ts';
import { serveTerminals } from './terminals/routes.ts';
import { serveTriggersAndRuns } from './triggers/routes.ts';
import { meterUsage } from './usage/meter.ts';

/** Set up in this order. The router tries routes in order too, so the busiest come first. */
export const CAPABILITIES: Capability[] = [
  serveAgents,
  serveMessages,
  serveControls,
  serveSystem,
  serveEventStream,
  serveRecovery,
  serveSignIn,
  serveGoals,
  meterUsage,
  serveLayers,
  serveDemo,
  serveSetup,
  watchInterruptions,
  servePanel,
  serveTerminals,
  serveBrain,
  serveTriggersAndRuns,
  serveAlerts,
  serveRetention,
  serveMirror,
  serveJoining,
  // Last, so that all the others hear of these reports.
  takeUnheardReports,
];
