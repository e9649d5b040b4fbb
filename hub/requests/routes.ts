import * as routes from '../../core/api/requests.ts';
import { trustedConversation } from '../../core/session/binding.ts';
import type { Capability } from '../hub.ts';
import { Requests } from './requests.ts';
import { watchForPrompts } from './suspected-prompts.ts';

export const requestsCapability: Capability<Requests> = {
  // What waits for these is a process on this machine.
  data: { tables: { requests: { local: true } } },

  async start(hub) {
    const { api, sessions } = hub;
    const requests = await Requests.open(hub);
    hub.onStop(() => requests.stop());
    watchForPrompts(hub, requests);

    api.serve(routes.listRequests, () => ({ requests: requests.list() }));
    api.serve(routes.answerRequest, async (answer) => {
      await requests.answer(answer);
      return {};
    });
    api.serve(routes.holdRequest, async ({ run, ...asking }, { request, callerGone }) => {
      if (run) return { decision: await requests.runTurns.ask(run, asking, callerGone()) };
      const conversationId = trustedConversation(asking.conversationId)?.id;
      const token = conversationId && sessions.hooks.sessionOf(conversationId)?.token;
      if (!token || (await requests.askedDirectly.get(asking.client)?.(conversationId))) return {};
      request.socket.setKeepAlive(true, 60_000);
      return { decision: await requests.ask({ ...asking, conversationId, token }, callerGone()) };
    });
    return { service: requests };
  },
};
