import type { InputOf, OutputOf, Route } from '../core/api/route.ts';
import { ApiError } from '../core/errors.ts';
import { HubClient, HubUnreachable } from '../host/hub-client.ts';

/** The hub of this home. Idle connections do not keep a command from exiting. */
export const hub = new HubClient();

export function callHub<R extends Route>(route: R, input: InputOf<R>): Promise<OutputOf<R>> {
  return hub.call(route, input).catch(explainUnreachable);
}

export function explainUnreachable(error: unknown): never {
  if (!(error instanceof HubUnreachable)) throw error;
  const cause = error.message.replace(/\.?$/, '.');
  // "pchat open" starts no hub at another address.
  const { PCHAT_URL } = process.env;
  const words = PCHAT_URL
    ? {
        en: `${cause} Check the SSH forward to ${PCHAT_URL}, and PCHAT_KEY.`,
        zh: `连不上 ${PCHAT_URL}，请检查 SSH 转发和 PCHAT_KEY。`,
      }
    : { en: `${cause} Start it with "pchat open".`, zh: 'Hub 没有在运行，请用“pchat open”启动它。' };
  throw new ApiError(503, 'hub_unreachable', words);
}
