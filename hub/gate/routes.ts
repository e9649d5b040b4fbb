import pLimit from 'p-limit';
import type { Machine } from '../../clients/install/installer.ts';
import * as routes from '../../core/api/gate.ts';
import { trustedConversation } from '../../core/session/binding.ts';
import type { Capability } from '../hub.ts';
import type { Requests } from '../requests/requests.ts';
import { requestsCapability } from '../requests/routes.ts';

const loadSetup = () => import('../../clients/cursor/gate/setup.ts');

/** The Cursor gate: its hook judges each call, and brings here those that wait for the person. */
export const gateCapability: Capability<void, { requests: Requests }> = {
  needs: { requests: requestsCapability },

  start({ api, sessions, settings, events, log, home, env }, { requests }) {
    const oneAtATime = pLimit(1);

    async function machine(): Promise<Machine> {
      const { thisMachine } = await import('../../clients/install/installer.ts');
      return { ...thisMachine(settings.language, home), env };
    }

    async function change(edit: (setup: Awaited<ReturnType<typeof loadSetup>>, on: Machine) => unknown) {
      await oneAtATime(async () => edit(await loadSetup(), await machine()));
      events.publish('changed', { topic: 'setup' });
      return {};
    }

    api.serve(routes.listGates, async () => (await loadSetup()).listGates(await machine()));
    api.serve(routes.switchGate, ({ project, on }) =>
      change((setup, machine) => (on ? setup.turnGateOn : setup.turnGateOff)(machine, project)),
    );
    api.serve(routes.changeGateRules, ({ project, ...rules }) =>
      change((setup, machine) => setup.changeRules(machine, project, rules)),
    );
    api.serve(routes.holdAtGate, async ({ project, ...asking }, { callerGone }) => {
      const conversationId = trustedConversation(asking.conversationId)?.id;
      const token = (conversationId && sessions.hooks.sessionOf(conversationId)?.token) || null;
      const decision = await requests.ask({ ...asking, conversationId, token }, callerGone());
      const { always } = asking.asked;
      if (decision?.decision === 'always' && always) {
        // This call is allowed all the same, and the next one asks again.
        await change((setup, machine) => setup.changeRules(machine, project, { add: [always] })).catch(
          (error: unknown) => log.error('rule not added', error),
        );
      }
      return { decision };
    });
  },
};
