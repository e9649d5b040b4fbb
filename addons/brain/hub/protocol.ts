import type { BrainHealth } from '../core/api.ts';

/** What the worker tells its supervisor. */
export type WorkerMessage = { health: BrainHealth } | { problem: string };

/** The worker's exit code for "start me again now". Any other end is a crash. */
export const EXIT_TO_RESTART = 75;

export const baseUrlOf = (port: number): string => `http://127.0.0.1:${port}/v1`;
