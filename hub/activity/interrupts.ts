import { CLIENTS } from '../../clients/clients.ts';
import { interrupt as route, type StopsAt } from '../../core/api/activity.ts';
import { askInterrupt } from '../../core/session/interrupt.ts';
import type { Session } from '../../core/session/session.ts';
import { STOPPED_BY_USER } from '../../core/wording/activity.ts';
import type { Capability } from '../hub.ts';
import type { Requests } from '../requests/requests.ts';
import { requestsCapability } from '../requests/routes.ts';

/** Stops a session's agent at once. False if the session is not its own, or its client is out of reach. */
type Interrupter = (session: Session) => Promise<boolean> | boolean;

export interface Interrupts {
  register(interrupter: Interrupter): void;
  /** Pauses the session, and stops its agent as soon as its client allows. */
  interrupt(token: string): Promise<StopsAt>;
}

/** Interrupt. A client that can be stopped at once registers how; the others are stopped by their hooks. */
export const interruptsCapability: Capability<Interrupts, { requests: Requests }> = {
  needs: { requests: requestsCapability },
  start({ api, sessions: { registry }, settings, store, log }, { requests }) {
    const interrupters: Interrupter[] = [];

    async function stop(session: Session): Promise<StopsAt> {
      const isWorking = session.dialogueState === 'WORKING' || session.run === 'merging';
      // A retry that the client has scheduled is part of its turn.
      if (!isWorking && !(session.offReason === 'failed' && session.failure?.retriesItself)) return 'idle';
      for (const interrupter of interrupters) {
        try {
          if (await interrupter(session)) return 'now';
        } catch (error) {
          log.error('interrupt failed', error);
        }
      }
      if (!isWorking) return 'idle';
      const hasHooks =
        session.hooks && CLIENTS.some(({ id, hooks }) => session.client?.startsWith(id) && hooks?.interrupt);
      return hasHooks ? 'next-tool' : 'next-wait';
    }

    async function interrupt(token: string): Promise<StopsAt> {
      registry.change(token, askInterrupt);
      await store.saved();
      const stops = await stop(registry.require(token));
      const open = requests.list().filter((each) => each.token === token && each.canAnswer);
      const text = STOPPED_BY_USER[settings.language];
      await Promise.all(open.map(({ id }) => requests.answer({ id, decision: 'deny', text })));
      return stops;
    }

    api.serve(route, async ({ token }) => ({ stops: await interrupt(token) }));
    return { service: { interrupt, register: (interrupter) => void interrupters.push(interrupter) } };
  },
};
