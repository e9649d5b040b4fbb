import * as z from 'zod';
import type { Need } from '../session/needs.ts';
import type { ProviderLimit } from '../session/session.ts';
import type { Phase } from '../session/state.ts';
import type { Counts } from './changes.ts';
import { route } from './route.ts';

export interface Span {
  phase: Phase;
  from: number;
  to: number;
}

/** What one session did in the report's time. */
export interface ChatReport {
  token: string;
  title: string;
  /** What it is doing now. */
  phase: Phase;
  /** The first line of its last report. */
  summary: string | null;
  rounds: number;
  /** The last thing that it finished, even if it has gone on since. */
  finished: string | null;
  needs: { kind: Need['kind']; reason: string } | null;
  /** Null where it has no restore points. */
  changes: Counts | null;
  /** Null where its client reports none. */
  tokens: number | null;
  tokensByRound: { at: number; tokens: number }[];
  timeline: Span[];
}

export interface MorningReport {
  since: number;
  until: number;
  /** Those that need the person come first. */
  sessions: ChatReport[];
  /** Over all sessions, for the last week, by the hub's local date. */
  tokensByDay: { day: string; tokens: number }[];
  /** How much of each provider's limit is used, where a client tells. */
  limits: (ProviderLimit & { client: string })[];
}

/**
 * The morning report: for each of the `sessions`, what has `finished` since a time, its `changes` and `tokens`,
 * and what `needs` the person now.
 */
export const readReport = route<MorningReport>('GET /api/away')({
  input: z.object({ since: z.coerce.number<number | string>().min(0) }),
});
