import { copyPlugin } from '../../clients/opencode/plugin-copy.ts';
import { awaitInterrupt } from '../../core/api/opencode.ts';
import { type Interrupts, interruptsCapability } from '../activity/interrupts.ts';
import type { Capability } from '../hub.ts';

/** What OpenCode's plugin needs beyond the routes of hooks: to be kept up to date, and to hear of an Interrupt. */
export const openCodeCapability: Capability<void, { interrupts: Interrupts }> = {
  needs: { interrupts: interruptsCapability },

  async start({ api, home, log }, { interrupts }) {
    await copyPlugin(home, { onlyIfThere: true }).catch((error: unknown) =>
      log.error('plugin not copied', error),
    );

    /** Stops the running turn of a conversation. */
    const stops = new Map<string, () => void>();
    api.serve(awaitInterrupt, async ({ conversationId }, { callerGone }) => {
      const gone = callerGone();
      await new Promise<void>((stop) => {
        if (gone.aborted) return stop();
        stops.set(conversationId, stop);
        gone.addEventListener('abort', () => {
          if (stops.get(conversationId) === stop) stops.delete(conversationId);
          stop();
        });
      });
      return { interrupt: true as const };
    });
    interrupts.register(({ conversation }) => {
      const id = conversation?.id ?? '';
      stops.get(id)?.();
      return stops.delete(id);
    });
    return {};
  },
};
