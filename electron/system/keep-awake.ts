import { powerSaveBlocker } from 'electron';
import { isDriven } from '../../core/session/driven.ts';
import type { Cancel } from '../../hub/lib/clock.ts';
import type { LiveState } from '../state/live-state.ts';

/** The display may still turn off, and a closed lid still sleeps. */
export function keepAwake(live: LiveState): Cancel {
  let blocker: number | undefined;
  const release = (): void => {
    if (blocker !== undefined) powerSaveBlocker.stop(blocker);
    blocker = undefined;
  };
  const unfollow = live.follow(() => {
    if (live.settings.keepAwake && live.sessions.some(isDriven))
      blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    else release();
  });
  return () => {
    unfollow();
    release();
  };
}
