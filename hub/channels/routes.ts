import * as routes from '../../core/api/channels.ts';
import type { Localized } from '../../core/language.ts';
import { interruptsCapability } from '../activity/interrupts.ts';
import { changesCapability } from '../changes/routes.ts';
import { goalsCapability } from '../goals/routes.ts';
import type { Capability, Hub, Started } from '../hub.ts';
import { lazy } from '../lib/lazy.ts';
import { requestsCapability } from '../requests/routes.ts';
import { controlsCapability } from '../sessions/control-routes.ts';
import type { Services } from './parts.ts';

const ADD_AGAIN: Localized = {
  en: 'A backup has no alert addresses and no secrets of bots. "pchat channel list" shows which channels to add again.',
  zh: '备份不含提醒地址和机器人的密钥。“pchat channel list”会列出需要重新添加的渠道。',
};

export type ListChannels = () => Promise<routes.ChannelView[]>;

export const channelsCapability: Capability<ListChannels, Services> = {
  needs: {
    controls: controlsCapability,
    goals: goalsCapability,
    interrupts: interruptsCapability,
    points: changesCapability,
    requests: requestsCapability,
  },
  data: {
    tables: {
      // What needed the person before the backup is no news.
      alertChannels: {
        userMade: true,
        onRestore: (row, { createdAt }) => ({ ...row, createdAt: createdAt + 1 }),
      },
      alertsSent: { bookkeeping: true, sessionOf: (key) => / (ct_\S+)/.exec(key)?.[1] },
      // These go with the bots' secrets, which stay on this machine.
      channelPosts: { local: true },
      channelInbox: { local: true },
      channelEvents: { local: true },
    },
    purge: { names: { secrets: { alerts: { '(al|ch)_[0-9a-f]+\\.json': true } } } },
    restoreSteps: ({ tables }) => (tables.get('alertChannels')?.size ? [ADD_AGAIN] : []),
  },
  start,
};

async function start(hub: Hub, services: Services): Promise<Started<ListChannels>> {
  const { api, store, clock } = hub;
  const table = await store.table('alertChannels', routes.channel);
  const presence = { at: 0 };
  const load = lazy(async () =>
    (await import('./channels.ts')).openChannels({ hub, ...services, table, presence }),
  );
  const list = async () => (table.size > 0 ? (await load()).list() : []);

  api.serve(routes.notePresence, () => {
    presence.at = clock.now();
    return {};
  });
  api.serve(routes.listChannels, async () => ({ channels: await list() }));
  api.serve(routes.addChannel, async (fields) => (await load()).addBot(fields));
  api.serve(routes.pairChannel, async ({ id }) => (await load()).pair(id));
  api.serve(routes.configureChannel, async (change) => (await load()).configure(change));
  for (const route of [routes.testChannel, routes.testAlert])
    api.serve(route, async ({ id }) => (await load()).test(id));
  for (const route of [routes.removeChannel, routes.removeAlert])
    api.serve(route, async ({ id }) => (await load()).remove(id));

  api.serve(routes.addAlert, async (fields) => (await load()).addAlert(fields));
  api.serve(routes.listAlerts, async () => ({
    channels: (await list()).flatMap(({ id, problem }) => {
      const channel = table.get(id);
      return channel && !channel.twoWay ? { ...channel, problem: problem ?? undefined } : [];
    }),
  }));
  return { service: list, resume: () => table.size > 0 && load() };
}
