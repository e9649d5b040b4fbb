import * as z from 'zod';
import { type Activity, PERMISSIONS, type Run, runInput } from '../runs/run.ts';
import { route } from './route.ts';
import { byToken, token } from './sessions.ts';

export type RunView = Omit<Run, 'task' | 'unheard' | 'totals'> & { title: string };

export const startRun = route<{ run: RunView }>('POST /api/runs')({
  input: runInput.extend({ prompt: z.string(), title: z.string().trim().min(1).max(200).optional() }),
});

export const listRuns = route<{ runs: RunView[]; maxAtOnce: number }>('GET /api/runs')({
  input: z.object({}),
});

/** `activity` is oldest first, and `saying` is the text that is still arriving. */
export const showRun = route<{
  run: RunView | null;
  canResume: boolean;
  activity: Activity[];
  saying: string;
}>('GET /api/runs/show')({ input: byToken });

/** Answers once the run's processes are gone. */
export const stopRun = route('POST /api/runs/stop')({ input: byToken });

/** Goes on with an OFF session's own conversation, headless. */
export const resumeHeadless = route<{ run: RunView }>('POST /api/runs/resume')({
  input: z.object({ token, permission: z.enum(PERMISSIONS).optional(), env: z.array(z.string()).optional() }),
});

export const limitRuns = route('POST /api/runs/limit')({
  input: z.object({ maxAtOnce: z.int().min(1).max(64) }),
});
