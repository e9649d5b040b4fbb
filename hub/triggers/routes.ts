import * as routes from '../../core/api/triggers.ts';
import { trigger } from '../../core/triggers/trigger.ts';
import type { Capability, Hub, Started } from '../hub.ts';
import { lazy } from '../lib/lazy.ts';
import { type LoadRuns, runsCapability } from '../runs/routes.ts';
import { triggersData } from './data.ts';

/** Triggers and shepherds. All that stands behind the routes is loaded when it is first needed. */
export const triggersCapability: Capability<void, { loadRuns: LoadRuns }> = {
  needs: { loadRuns: runsCapability },
  data: triggersData,
  start,
};

async function start(hub: Hub, { loadRuns }: { loadRuns: LoadRuns }): Promise<Started<void>> {
  const { api, store } = hub;
  const tables = {
    triggers: await store.table('triggers', trigger),
    listener: await store.table('webhookListener', routes.listenerAddress),
  };
  const load = lazy(async () => {
    const { openTriggers } = await import('./triggers.ts');
    const { openShepherds } = await import('./shepherd/shepherds.ts');
    return openTriggers(hub, tables, await loadRuns(), openShepherds);
  });

  api.serve(routes.postEvent, async ({ id, body }, { request: { headers } }) =>
    (await load()).receive(id, { body, headers }),
  );

  api.serve(routes.listTriggers, async () => {
    const { list, shepherds, listener } = await load();
    return { triggers: await list(), drafts: shepherds.drafts.list(), listener: listener.view() };
  });

  api.serve(routes.addTrigger, async (fields) => {
    const triggers = await load();
    const added = await triggers.add(fields);
    return { ...added, trigger: await triggers.view(added.id) };
  });

  api.serve(routes.editTrigger, async ({ id, ...change }) => {
    const triggers = await load();
    await triggers.edit(id, change);
    return { trigger: await triggers.view(id) };
  });

  api.serve(routes.removeTrigger, async ({ id }) => {
    await (await load()).remove(id);
    return {};
  });

  api.serve(routes.testTrigger, async ({ id, text }) => ({
    event: await (await load()).test(id, text),
  }));

  api.serve(routes.triggerHistory, async ({ id, before, limit }) => {
    const { view, history } = await load();
    await view(id); // Refuses an unknown id.
    return { events: await history.list(id, limit, before) };
  });

  api.serve(routes.setListener, async ({ address }) => {
    const { listener, announce } = await load();
    await listener.set(address);
    announce();
    return { listener: listener.view() };
  });

  api.serve(routes.settleDraft, async ({ id, post, text }) => {
    await (await load()).shepherds.drafts.settle(id, post, text);
    return {};
  });

  return {
    hooks: {
      runTurn: (turn) =>
        turn.kind === 'shepherd' ? load().then(({ shepherds }) => shepherds.fix(turn)) : undefined,
    },
    resume: () => Object.values(tables).some(({ size }) => size > 0) && load(),
  };
}
