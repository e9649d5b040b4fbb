import * as z from 'zod';
import { saying } from './parse.ts';
import { route } from './route.ts';
import { token } from './sessions.ts';

export const ARCHIVE_TOPIC = 'archive';

export interface DeletedSession {
  token: string;
  title: string;
}

/**
 * Deletes ended or archived chats for good: those named, or all whose last activity is that many days past. With
 * both, those named that are so old. With `tokens` alone, 409 unless each can be deleted.
 */
export const deleteSessions = route<{ sessions: DeletedSession[] }>('POST /api/session/delete')({
  // Strict, since a misspelt `dryRun` must not delete anything.
  input: z
    .strictObject({
      tokens: z.array(token).optional(),
      olderThanDays: z.int().min(0).optional(),
      dryRun: z.boolean().default(false),
    })
    .refine(
      ({ tokens, olderThanDays }) => tokens !== undefined || olderThanDays !== undefined,
      saying('must have tokens or olderThanDays', '必须有 tokens 或 olderThanDays'),
    ),
});

export interface Swept {
  retired: number;
  imagesRemoved: number;
}

/** Applies the bounds now, as a hub in use does once an hour. It gives `retired` and `imagesRemoved`. */
export const sweepNow = route<Swept>('POST /api/storage/sweep')({ input: z.object({}) });
