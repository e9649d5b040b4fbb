import { readiness } from '../../core/api/readiness.ts';
import { channelsCapability, type ListChannels } from '../channels/routes.ts';
import type { Capability } from '../hub.ts';
import { KeepAwake } from './keep-awake.ts';

/** Keeps the machine awake, and says what else would stop a chat while the person is away. */
export const readinessCapability: Capability<unknown, { listChannels: ListChannels }> = {
  needs: { listChannels: channelsCapability },
  start(hub, { listChannels }) {
    const awake = new KeepAwake(hub, listChannels);
    hub.onStop(() => awake.stop());

    hub.api.serve(readiness, async () => {
      const { checkReadiness } = await import('./check.ts');
      const sleepProblem = hub.settings.current.keepAwake ? await awake.problem() : undefined;
      return checkReadiness(hub, { channels: await listChannels(), sleepProblem });
    });
    return { resume: () => awake.update() };
  },
};
