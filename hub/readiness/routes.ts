import type { Capability } from '../hub.ts';
import { KeepAwake } from './keep-awake.ts';

export const readinessCapability: Capability = {
  start(hub) {
    // The app has Electron's own way.
    const awake = hub.host === 'app' ? undefined : new KeepAwake(hub);
    const unsubscribe = hub.settings.changed.subscribe(() => awake?.update());
    hub.onStop(() => {
      unsubscribe();
      awake?.stop();
    });
    return { resume: () => awake?.update() };
  },
};
