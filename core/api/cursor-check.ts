// The guided check of whether a real Cursor behaves as we assume. It lasts until it is closed or the hub stops.
import * as z from 'zod';
import { route } from './route.ts';

export const CHECK_STEPS = ['waits', 'hooks', 'twoChats', 'callBack', 'wakes', 'stop'] as const;
export type CheckStep = (typeof CHECK_STEPS)[number];

export interface CursorCheck {
  /** The steps that the hub has seen. `longestMs` is of an answer for `twoChats`, and of a rest for `wakes`. */
  seen: Partial<Record<CheckStep, { longestMs?: number }>>;
  /** Fixed words and numbers only, so it is safe to post. */
  report: string;
}

/** The guided check of Cursor: the steps `seen`, and its `report`. Topic: `cursor-check`. */
export const readCursorCheck = route<{ check: CursorCheck | null }>('GET /api/cursor-check')({
  input: z.object({}),
});

/** Starts that check afresh, or closes it. */
export const switchCursorCheck = route('POST /api/cursor-check')({ input: z.object({ on: z.boolean() }) });
