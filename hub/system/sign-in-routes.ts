import * as routes from '../../core/api/sign-in.ts';
import type { Hub } from '../hub.ts';

/** By what a user agent holds. The first match counts, since each also names those after it. */
const BROWSERS = { Electron: 'App', 'Edg/': 'Edge', Firefox: 'Firefox', Chrome: 'Chrome', Safari: 'Safari' };
const SYSTEMS = { Android: 'Android', Mobile: 'iOS', Windows: 'Windows', 'Mac OS': 'macOS', Linux: 'Linux' };

export function serveSignIn({ api, events, signIns }: Hub): void {
  const announce = (): void => events.publish('changed', { topic: 'browsers' });

  api.serve(routes.issueTicket, async (_, { request }) => {
    const ticket = signIns.issueTicket(request);
    await signIns.saved();
    return { ticket };
  });

  api.serve(routes.redeemTicket, async ({ ticket }, { request }) => {
    const key = signIns.redeem(ticket, request, browserName(request.get('user-agent')));
    await signIns.saved();
    announce();
    return { key };
  });

  api.serve(routes.listBrowsers, (_, { request }) => ({ browsers: signIns.list(request) }));

  api.serve(routes.revokeBrowser, async ({ id }, { request }) => ({
    revoked: await signIns.revoke(id, request).finally(announce),
  }));
}

function browserName(userAgent = ''): string {
  const known = [BROWSERS, SYSTEMS].flatMap(
    (names) => Object.entries(names).find(([sign]) => userAgent.includes(sign))?.[1] ?? [],
  );
  return known.join(', ') || 'HTTP';
}
