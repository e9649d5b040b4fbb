import * as z from 'zod';
import { route } from './route.ts';

export interface MirrorStatus {
  /** `behind` has changes on their way. `failing` has a `problem`, and tries again by itself. */
  state: 'off' | 'synced' | 'behind' | 'failing';
  /** The hosts and the database, without the credentials. */
  place?: string;
  /** Which of the database's copies is this home's. */
  copy?: string;
  /** When the oldest change that the mirror lacks was made, or the hub started. */
  behindSince?: number;
  syncedAt?: number;
  problem?: string;
}

export const MIRROR_TOPIC = 'mirror';

/** The mirror's `state` (`off`, `synced`, `behind` or `failing`), and any `problem`. */
export const mirrorStatus = route<{ mirror: MirrorStatus }>('GET /api/mirror')({ input: z.object({}) });

/** Turns the mirror on. Null turns it off, and leaves its copy in the database. No route gives the URI back. */
export const setMirror = route<{ mirror: MirrorStatus }>('POST /api/mirror')({
  input: z.object({ uri: z.string().trim().min(1).max(4096).nullable() }),
});
