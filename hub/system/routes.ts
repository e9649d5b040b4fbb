import { randomBytes } from 'node:crypto';
import * as routes from '../../core/api/hub.ts';
import type { HubState } from '../../core/api/views.ts';
import { Refusal } from '../../core/errors.ts';
import { PANEL_VERSION, PRODUCT_NAME, VERSION } from '../../core/version.ts';
import { PROOF_HEADER, proofOf } from '../../host/hub-address.ts';
import type { Hub } from '../hub.ts';

const TICKET_LIFE_MS = 2 * 60_000;

export function stateOf({ sessions, settings, notices }: Hub): HubState {
  return {
    sessions: sessions.registry
      .all()
      .filter(({ archived }) => !archived)
      .map(sessions.view),
    settings: settings.current,
    language: settings.language,
    totals: { roundsToday: sessions.registry.roundsToday() },
    notices: notices.list(),
    version: VERSION,
  };
}

export function serveSystem(hub: Hub): void {
  const { api, settings, clock } = hub;

  api.serve(routes.health, ({ challenge }, { response }) => {
    if (challenge) response.setHeader(PROOF_HEADER, proofOf(hub.key, challenge));
    return { name: PRODUCT_NAME, version: VERSION, panelVersion: PANEL_VERSION };
  });
  api.serve(routes.hubInfo, () => ({ version: VERSION, pid: process.pid, url: hub.url, host: hub.host }));
  api.serve(routes.state, () => stateOf(hub));

  api.serve(routes.changeSettings, async (change) => {
    settings.change(change);
    await hub.store.saved();
    hub.events.publish('settings', { settings: settings.current, language: settings.language });
    return { settings: settings.current };
  });

  api.serve(routes.stopHub, ({ reason }, { response }) => {
    response.once('close', () => void hub.stop(reason));
    return {};
  });

  const tickets = new Map<string, number>();
  api.serve(routes.issueTicket, () => {
    for (const [old, expiresAt] of tickets) if (expiresAt < clock.now()) tickets.delete(old);
    const ticket = randomBytes(24).toString('hex');
    tickets.set(ticket, clock.now() + TICKET_LIFE_MS);
    return { ticket };
  });
  api.serve(routes.redeemTicket, ({ ticket }) => {
    const expiresAt = tickets.get(ticket) ?? 0;
    tickets.delete(ticket);
    if (expiresAt >= clock.now()) return { key: hub.key };
    throw new Refusal(401, 'ticket_spent', 'This link has been used or is too old. Run "pchat open" again.');
  });
}
