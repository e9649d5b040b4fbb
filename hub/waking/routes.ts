import * as routes from '../../core/api/waking.ts';
import type { Capability } from '../hub.ts';
import { watchResetTimes } from './reset-times.ts';
import { Waking } from './waking.ts';

export const wakingCapability: Capability<Waking> = {
  start(hub) {
    const { api, sessions } = hub;
    const waking = new Waking(hub);
    hub.onStop(() => waking.stop());
    watchResetTimes(hub);

    api.serve(routes.holdWaker, async ({ conversationId, isStopHook }, { request, callerGone }) => {
      request.socket.setKeepAlive(true, 60_000);
      return { wake: await waking.hold(conversationId, callerGone(), isStopHook) };
    });
    api.serve(routes.carryOver, async ({ token }) => {
      await waking.carryOver(token);
      return { session: sessions.view(sessions.registry.require(token)) };
    });
    return { service: waking };
  },
};
