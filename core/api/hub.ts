import * as z from 'zod';
import { type Settings, settingsChange } from '../settings.ts';
import { route } from './route.ts';
import type { HubState } from './views.ts';

export const health = route<{ name: string; version: string; panelVersion: string }>('GET /api/health')({
  access: 'open',
  input: z.object({ challenge: z.string().max(128).optional() }),
});

export const state = route<HubState>('GET /api/state')({ input: z.object({}) });

/** Server-sent `HubEvents`. `Last-Event-ID` resumes it. */
export const events = route('GET /api/events')({ input: z.object({}) });

export const changeSettings = route<{ settings: Settings }>('POST /api/settings')({ input: settingsChange });

/** `quit` releases every wait. `handover` leaves them to the hub that is about to start. */
export const stopHub = route('POST /api/hub/stop')({
  input: z.object({ reason: z.enum(['quit', 'handover']).default('quit') }),
});

/** What runs the hub. A demo's has a scratch home. */
export type HubHost = 'headless' | 'app' | 'demo';

export const hubInfo = route<{ version: string; pid: number; url: string; host: HubHost }>('GET /api/hub')({
  input: z.object({}),
});

/** Starts the demo on a scratch hub, unless it is running. `url` opens that hub's panel, signed in. */
export const startDemo = route<{ url: string }>('POST /api/demo')({ input: z.object({}) });

/** Without `ids`, all that are shown. */
export const dismissNotices = route<{ dismissed: string[] }>('POST /api/notices/dismiss')({
  input: z.object({ ids: z.array(z.string()).optional() }),
});
