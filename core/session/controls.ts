// Which controls the panel and the tray both show for a session.
import type { SessionView } from '../api/views.ts';
import type { Settings } from '../settings.ts';

const INTERVALS_MS = [0, 30_000, 240_000, 540_000];

/** The usual ones, and the current one where a script has set another. 0 is automatic. */
export function intervalChoicesMs(currentMs: number): number[] {
  return [...new Set([...INTERVALS_MS, currentMs])];
}

/** Both may be on offer: one session can be resumed under Pause all, and a restore pauses all without it. */
export function pauseAllControls(
  sessions: SessionView[],
  { allPaused }: Settings,
): { pause: boolean; resume: boolean } {
  return {
    pause: !allPaused || sessions.some(({ status, paused }) => status !== 'ended' && !paused),
    resume: allPaused || sessions.some(({ pausedWithAll }) => pausedWithAll),
  };
}

/** Lifting a block starts its budgets afresh, so that is done singly. */
export const RESUME_ALL = { paused: false, keepBlocked: true };

/** The cause of the block on a session that may be an earlier one's agent. */
export const LOOKALIKE = 'lookalike';

/** Those that repairing all would take. One that only idles, or goes on by itself, needs no repair. */
export function isRepairable({ badge, offReason, resumesAt, paused, attention }: SessionView): boolean {
  const isLeft = paused || attention?.kind === 'blocked' || resumesAt !== undefined;
  return badge === 'off' && offReason !== 'not-started' && !isLeft;
}

/** Only the resume line brings it back. */
export function needsPaste({ wakeable, offReason }: SessionView): boolean {
  return !wakeable || offReason === 'cleared';
}

/** Only clients that document a link to a folder. Cursor's deeplinks have none. */
const FOLDER_LINKS = new Map([['vscode', 'vscode://file/']]);

/** A link that raises the client's window on the session's project, where there is one. */
export function projectLink({ client, workspace }: Pick<SessionView, 'client' | 'workspace'>) {
  const start = FOLDER_LINKS.get(client ?? '');
  // The agent names the folder, so a network share is refused: opening one would contact its host.
  const [, drive, path] = /^(?:([a-z]:)[\\/]|\/)(?![\\/])(.+)$/i.exec(workspace ?? '') ?? [];
  if (!start || !path) return undefined;
  const names = path.split(/[\\/]/).filter(Boolean);
  if (names.some((name) => /^\.\.?$|\p{Surrogate}/u.test(name))) return undefined;
  return `${start}${drive ? `${drive}/` : ''}${names.map(encodeURIComponent).join('/')}/`;
}

export function canInterrupt({ dialogueState, interrupted }: SessionView): boolean {
  return dialogueState === 'WORKING' && !interrupted;
}
