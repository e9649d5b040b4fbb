import type { Hub } from '../hub.ts';
import type { Cancel } from '../lib/clock.ts';

const UNWATCHED_MS = 2 * 60_000;

/** Stops a hub once no panel has had it open for a while: closing the tab is also a way to leave a demo. */
export function stopWhenUnwatched(hub: Pick<Hub, 'clock' | 'events' | 'stop'>): void {
  const countDown = (): Cancel => hub.clock.after(UNWATCHED_MS, () => void hub.stop('quit'));
  let cancel = countDown();
  hub.events.readers.subscribe((count) => {
    cancel();
    if (count === 0) cancel = countDown();
  });
}
