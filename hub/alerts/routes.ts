import * as routes from '../../core/api/alerts.ts';
import type { Hub } from '../hub.ts';
import { lazy } from '../lib/lazy.ts';

export async function serveAlerts(hub: Hub): Promise<void> {
  const { api, store } = hub;
  const channels = await store.table('alertChannels', routes.alertChannel);
  const load = lazy(async () => (await import('./alerts.ts')).Alerts.open(hub, channels));

  api.serve(routes.listAlerts, async () => ({ channels: await (await load()).list() }));
  api.serve(routes.addAlert, async (fields) => ({ id: await (await load()).add(fields) }));
  api.serve(routes.removeAlert, async ({ id }) => {
    await (await load()).remove(id);
    return {};
  });
  api.serve(routes.testAlert, async ({ id }) => {
    await (await load()).test(id);
    return {};
  });
  if (channels.size > 0) await load();
}
