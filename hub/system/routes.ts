import * as routes from '../../core/api/hub.ts';
import { PANEL_VERSION, PRODUCT_NAME, VERSION } from '../../core/version.ts';
import { PROOF_HEADER, proofOf } from '../../host/hub-address.ts';
import { stateOf } from '../events.ts';
import type { Hub } from '../hub.ts';

export function serveSystem(hub: Hub): void {
  const { api, settings } = hub;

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
}
