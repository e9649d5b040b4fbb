import type { Hub } from '../hub.ts';
import type { Cancel } from './clock.ts';

const GATHER_MS = 250;

/** Gives a function that tells the panel of a change to `topic`. A burst of calls makes one event. */
export function changePublisher(hub: Hub, topic: string): () => void {
  let cancel: Cancel | undefined;
  hub.onStop(() => cancel?.());
  return () => {
    cancel ??= hub.clock.after(GATHER_MS, () => {
      cancel = undefined;
      hub.events.publish('changed', { topic });
    });
  };
}
