import * as routes from '../../core/api/sign-in.ts';
import type { Hub } from '../hub.ts';

/** By what a user agent holds. The first match counts, since each also names those after it. */
const BROWSERS = { Electron: 'App', 'Edg/': 'Edge', Firefox: 'Firefox', Chrome: 'Chrome', Safari: 'Safari' };
const SYSTEMS = { Android: 'Android', Mobile: 'iOS', Windows: 'Windows', 'Mac OS': 'macOS', Linux: 'Linux' };

export function serveSignIn(hub: Hub): void {
  const { api, events, signIns } = hub;
  const announce = (): void => events.publish('changed', { topic: 'browsers' });

  api.serve(routes.issueTicket, async (_, { request }) => {
    const ticket = signIns.issueTicket('browser', request);
    await signIns.saved();
    return { ticket };
  });

  serveRedeeming(hub, api, 'browser');

  api.serve(routes.listBrowsers, (_, { request }) => ({ browsers: signIns.list('browser', request) }));

  api.serve(routes.revokeBrowser, async ({ id }, { request }) => ({
    revoked: await signIns.revoke('browser', id, request).finally(announce),
  }));
}

/** Each port takes the tickets of one kind. */
export function serveRedeeming({ events, signIns }: Hub, api: Hub['api'], kind: routes.SignInKind): void {
  api.serve(routes.redeemTicket, async ({ ticket }, { request }) => {
    const key = signIns.redeem(kind, ticket, request, browserName(request.get('user-agent')));
    await signIns.saved();
    events.publish('changed', { topic: `${kind}s` });
    return { key };
  });
}

function browserName(userAgent = ''): string {
  const known = [BROWSERS, SYSTEMS].flatMap(
    (names) => Object.entries(names).find(([sign]) => userAgent.includes(sign))?.[1] ?? [],
  );
  return known.join(', ') || 'HTTP';
}
