const HOUR_MS = 60 * 60_000;
export const DAY_MS = 24 * HOUR_MS;

/** docs/data.md states each of these. */
export const BOUNDS = {
  /** How long an ended or archived session stays in the live state. */
  retireAfterMs: 14 * DAY_MS,
  /** How many of them stay there. */
  endedOrArchived: 500,

  /** Nothing younger is swept, since whoever made it may not be done with it. */
  graceMs: HOUR_MS,
  /** An agent that was given an image by its path may open it later. */
  imageGraceMs: DAY_MS,
  sweepEveryMs: HOUR_MS,
  /** From the activity that makes a sweep due, so that the two do not meet. */
  sweepDelayMs: 60_000,
};
