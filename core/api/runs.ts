import * as z from 'zod';
import { type Activity, PERMISSIONS, type Run, runInput } from '../runs/run.ts';
import { MAX_TASKS } from '../runs/tasks.ts';
import { route } from './route.ts';
import { byToken, token } from './sessions.ts';

export type RunView = Omit<Run, 'task' | 'unheard' | 'totals'> & { title: string };

/** Starts a headless run. `mcpServers` is `{NAME: {command, args?}}`. */
export const startRun = route<{ run: RunView }>('POST /api/runs')({
  input: runInput.extend({ prompt: z.string(), title: z.string().trim().min(1).max(200).optional() }),
});

/** Starts a task for each prompt. With `inOrder`, each begins when the one before is done, and builds on it. */
export const queueTasks = route<{ runs: RunView[] }>('POST /api/runs/queue')({
  input: runInput.extend({
    prompts: z.array(z.string()).min(1).max(MAX_TASKS),
    inOrder: z.boolean().default(false),
  }),
});

/**
 * Verifies and merges a task. It answers at once: the run has `merge` until its `outcome` is `merged`, or
 * `notMerged` says why not.
 */
export const mergeTask = route('POST /api/runs/merge')({ input: byToken });

/** Ends a task, and keeps its branch. */
export const keepTask = route('POST /api/runs/keep')({ input: byToken });

/** Ends a task, and deletes its branch. */
export const discardTask = route('POST /api/runs/discard')({ input: byToken });

/** The runs. A `state` is `queued`, `preparing`, `working`, `waiting`, `merging` or `resting`. */
export const listRuns = route<{ runs: RunView[]; maxAtOnce: number }>('GET /api/runs')({
  input: z.object({}),
});

/** One run. `activity` is oldest first, and `saying` is the text that is still arriving. */
export const showRun = route<{
  run: RunView | null;
  canResume: boolean;
  activity: Activity[];
  saying: string;
}>('GET /api/runs/show')({ input: byToken });

/** Ends a run's turn, and answers once its processes are gone. */
export const stopRun = route('POST /api/runs/stop')({ input: byToken });

/** Goes on with an OFF chat's own conversation, headless. */
export const resumeHeadless = route<{ run: RunView }>('POST /api/runs/resume')({
  input: z.object({ token, permission: z.enum(PERMISSIONS).optional(), env: z.array(z.string()).optional() }),
});

/** Sets how many runs work at once, from 1 to 64. */
export const limitRuns = route('POST /api/runs/limit')({
  input: z.object({ maxAtOnce: z.int().min(1).max(64) }),
});
