import * as z from 'zod';
import { type Settings, settingsChange } from '../settings.ts';
import { route } from './route.ts';
import type { HubState } from './views.ts';

export const health = route<{ name: string; version: string; panelVersion: string }>()({
  method: 'GET',
  path: '/api/health',
  access: 'open',
  input: z.object({ challenge: z.string().max(128).optional() }),
});

export const state = route<HubState>()({
  method: 'GET',
  path: '/api/state',
  access: 'key',
  input: z.object({}),
});

/** Server-sent `HubEvents`. `Last-Event-ID` resumes it. */
export const events = route()({ method: 'GET', path: '/api/events', access: 'key', input: z.object({}) });

export const changeSettings = route<{ settings: Settings }>()({
  method: 'POST',
  path: '/api/settings',
  access: 'key',
  input: settingsChange,
});

/** `quit` releases every wait. `handover` leaves them to the hub that is about to start. */
export const stopHub = route()({
  method: 'POST',
  path: '/api/hub/stop',
  access: 'key',
  input: z.object({ reason: z.enum(['quit', 'handover']).default('quit') }),
});

export const hubInfo = route<{ version: string; pid: number; url: string; host: 'headless' | 'app' }>()({
  method: 'GET',
  path: '/api/hub',
  access: 'key',
  input: z.object({}),
});

/** Runs the scripted demo agents against this hub, until their sessions end or it stops. */
export const startDemo = route()({ method: 'POST', path: '/api/demo', access: 'key', input: z.object({}) });
