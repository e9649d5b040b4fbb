import { powerSaveBlocker } from 'electron';
import type { SleepBlocker } from '../../host/prevent-sleep.ts';

/** The display may still turn off, and a closed lid still sleeps. */
export function preventSleep(): SleepBlocker {
  const id = powerSaveBlocker.start('prevent-app-suspension');
  return { problem: async () => undefined, release: () => void powerSaveBlocker.stop(id) };
}
