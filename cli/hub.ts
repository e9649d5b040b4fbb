import type { InputOf, OutputOf, Route } from '../core/api/route.ts';
import { WordedRefusal } from '../core/wording/errors.ts';
import { HubClient, HubUnreachable } from '../host/hub-client.ts';

/** The hub of this home. Idle connections do not keep a command from exiting. */
export const hub = new HubClient();

export function callHub<R extends Route>(route: R, input: InputOf<R>): Promise<OutputOf<R>> {
  return hub.call(route, input).catch(explainUnreachable);
}

export function explainUnreachable(error: unknown): never {
  if (!(error instanceof HubUnreachable)) throw error;
  const cause = error.message.replace(/\.?$/, '.');
  throw new WordedRefusal(503, 'hub_unreachable', {
    en: `${cause} Start it with "pchat open".`,
    zh: process.env.PCHAT_URL ? `连不上 Hub：${cause}` : 'Hub 没有在运行，请用“pchat open”启动它。',
  });
}
