// Goals, checklists and hand-back. Changes are announced under the topic `goal`, with the token as id.
import * as z from 'zod';
import type { AuditEntry } from '../goals/audit.ts';
import type { Card } from '../goals/card.ts';
import type { Checklist, Item } from '../goals/checklist.ts';
import { type Floor, type GoalSpec, goalInput } from '../goals/goal.ts';
import type { GoalState } from '../goals/state.ts';
import type { Proposal } from '../session/session.ts';
import { route } from './route.ts';
import { byToken, token } from './sessions.ts';

/** With no goal its state is `idle`, and it has no `text`. */
export interface GoalView extends Partial<GoalSpec> {
  state: GoalState;
  reason: string | null;
  /** How many times it has been verified. */
  attempts: number;
  /** Failures in a row, of which `maxRetries` block it. */
  failures: number;
  workspace?: string;
  /** The default protection, unless it is off: the files that the commands reach, and the count of tests. */
  defaults?: { reached: string[]; tests?: number };
  /** Protected paths that matched no file. */
  unmatched?: string[];
  /** The end of the last verifier's output. */
  output?: string;
  /** Of the changes that blocked it. */
  diff?: string;
  proposal?: Proposal;
}

type WithGoal = { goal: GoalView };

/**
 * Sets a goal, which approves its commands. With `workspace`, it is refused if the chat has since moved
 * elsewhere. In place of a goal under way, it keeps that one's baseline.
 */
export const setGoal = route<WithGoal>('POST /api/goal')({
  input: goalInput
    .extend({ token, workspace: z.string().optional(), floors: goalInput.shape.floors.unwrap().optional() })
    .strict(),
});

/** The goal, with its `state`, `reason` and `attempts`, and the card that sums it up. */
export const readGoal = route<WithGoal & { card: Card | null; markdown: string | null }>('GET /api/goal')({
  input: byToken,
});

/** Forgives what the card shows: the files that broke a rule, or the numbers that fell. `accepted` names them. */
export const acceptChanges = route<WithGoal & { accepted: string[] }>('POST /api/goal/accept')({
  input: byToken,
});

/** Gives the goal up. */
export const cancelGoal = route<WithGoal>('POST /api/goal/cancel')({ input: byToken });

/** Declines the goal that the agent has proposed. */
export const declineGoal = route<WithGoal>('POST /api/goal/decline')({ input: byToken });

export interface Suggestion {
  verify: string[];
  floors: Floor[];
}

/** Suggests `verify` and `floors` from the project's files, and runs nothing. */
export const suggestGoal = route<{ suggestion: Suggestion }>('GET /api/goal/suggest')({ input: byToken });

export interface ChecklistView {
  checklist: Checklist | null;
  items: Item[];
  /** Lists in the workspace that it could follow, each with the title of the session that does. */
  candidates: { path: string; followedBy: string | null }[];
  /** There is one that nobody follows, and only the person can say whose it is. */
  unclear: boolean;
  /** The titles of the other sessions at work in this workspace. */
  sharedWith: string[];
}

/** The `checklist` that the chat follows, its `items`, and other `candidates`. */
export const readChecklist = route<ChecklistView>('GET /api/checklist')({ input: byToken });

/**
 * Follows a checklist, and takes it from any other chat. A null `path` means none, and stops the search. Naming
 * the file again accepts the loss of its `missing` items.
 */
export const setChecklist = route<ChecklistView>('POST /api/checklist')({
  input: z.object({ token, path: z.string().trim().min(1).max(4096).nullable() }),
});

/** The rounds among the last 1,000 messages, newest first. */
export const readAudit = route<{ rounds: AuditEntry[] }>('GET /api/goal/audit')({ input: byToken });
