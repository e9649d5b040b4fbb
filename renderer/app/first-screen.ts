import { readAhead } from '../conversation/use-thread.ts';
import { onHubEvent, useHub } from '../live/store.ts';
import { useNavigation } from './navigation.ts';

/** A slower hub gets a spinner in the meantime. */
const PATIENCE_MS = 1000;

/** Resolves once the hub's state and the open conversation have come, so that one frame shows them all. */
export function firstScreenRead(): Promise<void> {
  return new Promise((resolve) => {
    setTimeout(resolve, PATIENCE_MS);
    useHub.subscribe(({ connection }) => {
      if (connection === 'offline' || connection === 'signed-out') resolve();
    });
    const stop = onHubEvent(({ name }) => {
      if (name !== 'state') return;
      stop();
      const { page, token } = useNavigation.getState();
      if (page === 'chats' && token) void readAhead(token).then(resolve);
      else resolve();
    });
  });
}
