import * as z from 'zod';
import type { EventRecord, Outcome } from '../triggers/event.ts';
import { type Trigger, triggerFields } from '../triggers/trigger.ts';
import { route } from './route.ts';

export interface TriggerView extends Trigger {
  /** Where its webhooks go. */
  url?: string;
  nextAt?: number;
  /** Why its source is not working. */
  problem?: string;
  /** The session that it feeds, if it is always the same one. */
  token?: string;
}

export const draft = z.object({
  id: z.string(),
  triggerId: z.string(),
  at: z.number(),
  pr: z.string(),
  text: z.string(),
});
export type Draft = z.infer<typeof draft>;

export const listenerAddress = z.object({ host: z.string().min(1), port: z.int().min(0).max(65535) });
export interface ListenerView {
  url?: string;
  problem?: string;
}

const id = z.string().min(1).max(200);

/** The triggers, the shepherds' draft comments, and the port for outside webhooks. */
export const listTriggers = route<{ triggers: TriggerView[]; drafts: Draft[]; listener: ListenerView }>(
  'GET /api/triggers',
)({ input: z.object({}) });

/** Adds a trigger. `secret` is there only when the hub made it up, and is never shown again. */
export const addTrigger = route<{ id: string; trigger: TriggerView; secret?: string }>('POST /api/triggers')({
  input: triggerFields,
});

/** Each field that is given replaces the old one. A source with no secret keeps the one it had. */
export const editTrigger = route<{ trigger: TriggerView }>('POST /api/triggers/edit')({
  input: triggerFields.partial().extend({ id, paused: z.boolean().optional() }),
});

/** Removes a trigger, and withdraws its queued events. */
export const removeTrigger = route('POST /api/triggers/remove')({ input: z.object({ id }) });

/** Fires a trigger now, past its filters and a pause. The work is real. */
export const testTrigger = route<{ event: EventRecord }>('POST /api/triggers/test')({
  input: z.object({ id, text: z.string().max(100_000).optional() }),
});

/**
 * A trigger's events, newest first. One whose `outcome` is `queued` gains a `delivery`: `delivered`, `withdrawn`
 * or `undelivered`.
 */
export const triggerHistory = route<{ events: (EventRecord & { seq: number })[] }>(
  'GET /api/triggers/history',
)({
  input: z.object({
    id,
    before: z.coerce.number().optional(),
    limit: z.coerce.number().int().min(1).max(5000).default(50),
  }),
});

/** Opens the port for outside webhooks at `{host, port}`, or closes it with null. */
export const setListener = route<{ listener: ListenerView }>('POST /api/triggers/listener')({
  input: z.object({ address: listenerAddress.nullable() }),
});

/** Posts a draft as a comment, with `text` in place of its own if given, or discards it. */
export const settleDraft = route('POST /api/triggers/draft')({
  input: z.object({ id, post: z.boolean(), text: z.string().trim().min(1).max(60_000).optional() }),
});

/** A webhook for the trigger with this id. The body is the event, signed with the trigger's secret. */
export const postEvent = route<{ outcome: Outcome }>('POST /api/triggers/:id/events')({
  access: 'signature',
  maxBodyBytes: 1024 * 1024,
  input: z.object({ id, body: z.instanceof(Uint8Array) }),
});
