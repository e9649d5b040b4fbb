import { interrupt, type StopsAt } from '../../core/api/activity.ts';
import { askInterrupt } from '../../core/session/interrupt.ts';
import type { Session } from '../../core/session/session.ts';
import type { Capability } from '../hub.ts';

/** Stops a session's agent at once. False if the session is not its own, or its client is out of reach. */
export type Interrupter = (session: Session) => Promise<boolean> | boolean;

export interface Interrupts {
  register(interrupter: Interrupter): void;
}

/** Interrupt. A client that can be stopped at once registers how; the others are stopped by their hooks. */
export const interruptsCapability: Capability<Interrupts> = {
  start({ api, sessions: { registry }, store, log }) {
    const interrupters: Interrupter[] = [];

    async function stop(session: Session): Promise<StopsAt> {
      if (session.dialogueState !== 'WORKING') return 'idle';
      for (const interrupter of interrupters) {
        try {
          if (await interrupter(session)) return 'now';
        } catch (error) {
          log.error('interrupt failed', error);
        }
      }
      return 'next-wait';
    }

    api.serve(interrupt, async ({ token }) => {
      registry.change(token, askInterrupt);
      await store.saved();
      return { stops: await stop(registry.require(token)) };
    });
    return { service: { register: (interrupter) => void interrupters.push(interrupter) } };
  },
};
