import * as routes from '../../core/api/triggers.ts';
import type { EventRecord } from '../../core/triggers/event.ts';
import { trigger } from '../../core/triggers/trigger.ts';
import type { Capability, Hub } from '../hub.ts';
import { lazy } from '../lib/lazy.ts';
import { type LoadRuns, runsCapability } from '../runs/routes.ts';
import { triggersData } from './data.ts';
import type { openTriggers } from './triggers.ts';

/** Triggers and shepherds. All that stands behind the routes is loaded when it is first needed. */
export const triggersCapability: Capability<void, { loadRuns: LoadRuns }> = {
  needs: { loadRuns: runsCapability },
  data: triggersData,
  async start(hub, { loadRuns }) {
    const tables = {
      triggers: await hub.store.table('triggers', trigger),
      listener: await hub.store.table('webhookListener', routes.listenerAddress),
    };
    const load = lazy(async () =>
      (await import('./triggers.ts')).openTriggers(hub, tables, await loadRuns()),
    );
    serveTriggers(hub, load);
    return {
      hooks: {
        runTurn: (turn) => (turn.kind === 'shepherd' ? load().then(({ fix }) => fix(turn)) : undefined),
      },
      resume: () => Object.values(tables).some(({ size }) => size > 0) && load(),
    };
  },
};

function serveTriggers({ api, store }: Hub, load: () => ReturnType<typeof openTriggers>): void {
  api.serve(routes.postEvent, async ({ id, body }, { request: { headers } }) =>
    (await load()).triggers.receive(id, { body, headers }),
  );

  api.serve(routes.listTriggers, async () => {
    const { triggers, drafts, listener } = await load();
    return { triggers: await triggers.list(), drafts: drafts.list(), listener: listener.view };
  });

  api.serve(routes.addTrigger, async (fields) => {
    const { triggers } = await load();
    const added = await triggers.add(fields);
    return { ...added, trigger: await triggers.view(added.id) };
  });

  api.serve(routes.editTrigger, async ({ id, ...change }) => {
    const { triggers } = await load();
    await triggers.edit(id, change);
    return { trigger: await triggers.view(id) };
  });

  api.serve(routes.removeTrigger, async ({ id }) => {
    await (await load()).triggers.remove(id);
    return {};
  });

  api.serve(routes.testTrigger, async ({ id, text }) => ({
    event: await (await load()).triggers.test(id, text),
  }));

  api.serve(routes.triggerHistory, async ({ id, before, limit }) => {
    await (await load()).triggers.view(id); // Refuses an unknown id.
    const events = [];
    for await (const event of store.history<EventRecord>(`trigger-${id}`, before)) {
      if (events.push(event) >= limit) break;
    }
    return { events };
  });

  api.serve(routes.setListener, async ({ address }) => {
    const { listener, announce } = await load();
    await listener.set(address);
    announce();
    return { listener: listener.view };
  });

  api.serve(routes.settleDraft, async ({ id, post, text }) => {
    await (await load()).drafts.settle(id, post, text);
    return {};
  });
}
