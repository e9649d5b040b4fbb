import * as z from 'zod';
import { type Settings, settingsChange } from '../settings.ts';
import { route } from './route.ts';
import type { HubState } from './views.ts';

/**
 * Says that a hub is here. `panelVersion` is the level of this interface. With a `challenge`, it also proves that
 * it holds the key.
 */
export const health = route<{ name: string; version: string; panelVersion: string }>('GET /api/health')({
  access: 'open',
  input: z.object({ challenge: z.string().max(128).optional() }),
});

/** The chats as `sessions`, in order of creation, with the `settings`, `totals` and `notices`. */
export const state = route<HubState>('GET /api/state')({ input: z.object({}) });

/**
 * Server-sent changes. The header `Last-Event-ID` resumes it, and a stream that cannot resume starts with the
 * whole `state`. A `changed` event names a topic, whose routes then have news.
 */
export const events = route('GET /api/events')({ input: z.object({}) });

/** Changes the settings that are given. */
export const changeSettings = route<{ settings: Settings }>('POST /api/settings')({ input: settingsChange });

/** Stops the hub. The reason `quit` releases every wait, and `handover` leaves them to the next hub. */
export const stopHub = route('POST /api/hub/stop')({
  input: z.object({ reason: z.enum(['quit', 'handover']).default('quit') }),
});

/** What runs the hub. A demo's has a scratch home. */
export type HubHost = 'headless' | 'app' | 'demo';

/** Which hub this is. `host` is `headless` or `app`. */
export const hubInfo = route<{ version: string; pid: number; url: string; host: HubHost }>('GET /api/hub')({
  input: z.object({}),
});

/** Starts the demo on a scratch hub, unless it is running. `url` opens that hub's panel, signed in. */
export const startDemo = route<{ url: string }>('POST /api/demo')({ input: z.object({}) });

/** Dismisses notices, by default all that are shown. */
export const dismissNotices = route<{ dismissed: string[] }>('POST /api/notices/dismiss')({
  input: z.object({ ids: z.array(z.string()).optional() }),
});
