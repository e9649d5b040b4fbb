import * as z from 'zod';
import { delayMs } from '../settings.ts';
import { webUrl } from '../triggers/trigger.ts';
import { route } from './route.ts';

export const ALERT_SERVICES = ['ntfy', 'slack', 'feishu', 'webhook'] as const;
export const ALERT_KINDS = ['question', 'done', 'blocked', 'off'] as const;

const choices = z.object({
  service: z.enum(ALERT_SERVICES),
  kinds: z
    .array(z.enum(ALERT_KINDS))
    .min(1)
    .default([...ALERT_KINDS]),
  /** The person counts as away when a session has needed them for this long. */
  afterMs: delayMs.default(60_000),
});

/** As stored. Its address is a credential, so only the host is here. */
export const alertChannel = choices.extend({ id: z.string(), host: z.string(), createdAt: z.number() });
export type AlertChannel = z.infer<typeof alertChannel>;
export type AlertKind = (typeof ALERT_KINDS)[number];

const id = z.object({ id: z.string().min(1).max(200) });

export const listAlerts = route<{ channels: (AlertChannel & { problem?: string })[] }>('GET /api/alerts')({
  input: z.object({}),
});

export const addAlert = route<{ id: string }>('POST /api/alerts')({
  input: choices.extend({ url: webUrl, secret: z.string().min(1).max(4096).optional() }),
});

export const removeAlert = route('POST /api/alerts/remove')({ input: id });
export const testAlert = route('POST /api/alerts/test')({ input: id });
