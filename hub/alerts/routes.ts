import * as routes from '../../core/api/alerts.ts';
import type { Localized } from '../../core/language.ts';
import type { Capability, Hub } from '../hub.ts';
import { lazy } from '../lib/lazy.ts';

const ADD_AGAIN: Localized = {
  en: 'A backup has no alert addresses. "pchat alert list" shows which channels to add again.',
  zh: '备份不含提醒渠道的地址。“pchat alert list”会列出需要重新添加的渠道。',
};

export const alertsCapability: Capability = {
  data: {
    tables: {
      // What needed the person before the backup is no news.
      alertChannels: {
        userMade: true,
        onRestore: (row, { createdAt }) => ({ ...row, createdAt: createdAt + 1 }),
      },
      alertsSent: { bookkeeping: true, sessionOf: (key) => key.split(' ')[1] },
    },
    purge: { names: { secrets: { alerts: { 'al_[0-9a-f]+\\.json': true } } } },
    restoreSteps: ({ tables }) => (tables.get('alertChannels')?.size ? [ADD_AGAIN] : []),
  },
  start,
};

async function start(hub: Hub): Promise<void> {
  const { api, store } = hub;
  const channels = await store.table('alertChannels', routes.alertChannel);
  const load = lazy(async () => (await import('./alerts.ts')).openAlerts(hub, channels));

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
