import * as z from 'zod';
import * as routes from '../../core/api/runs.ts';
import { type Run, run as storedRun, toRunSpec } from '../../core/runs/run.ts';
import { receiveReply } from '../../core/session/person.ts';
import { type Interrupts, interruptsCapability } from '../activity/interrupts.ts';
import { activityCapability } from '../activity/routes.ts';
import { changesCapability } from '../changes/routes.ts';
import { goalsCapability } from '../goals/routes.ts';
import type { Capability, Hub } from '../hub.ts';
import { lazy } from '../lib/lazy.ts';
import { requestsCapability } from '../requests/routes.ts';
import { checkMessageText } from '../sessions/messages.ts';
import type { Table } from '../store/table.ts';
import { runActivity } from './activity.ts';
import { runsData } from './data.ts';
import { resumeWith } from './resumable.ts';
import type { RunNeeds, Runs } from './runs.ts';

const TITLE_CHARS = 80;

export type LoadRuns = () => Promise<Runs>;

/** Headless runs. All that stands behind the routes is loaded when it is first needed. */
export const runsCapability: Capability<LoadRuns, RunNeeds & { interrupts: Interrupts }> = {
  needs: {
    goals: goalsCapability,
    activity: activityCapability,
    interrupts: interruptsCapability,
    requests: requestsCapability,
    points: changesCapability,
  },
  data: runsData,
  async start(hub, needs) {
    const table = await hub.store.table('runs', storedRun);
    let loaded: Runs | undefined;
    const load = lazy(async () => {
      const { openRuns } = await import('./runs.ts');
      loaded = openRuns(hub, table, await hub.store.table('runLimits', z.number()), needs);
      loaded.start();
      return loaded;
    });
    serveRuns(hub, table, load);
    needs.interrupts.register(async ({ token }) => {
      if (!table.has(token)) return false;
      await (await load()).stop(token);
      return true;
    });
    return {
      service: load,
      hooks: { verifierEnv: (workspace) => loaded?.environmentOf(workspace) },
      resume: () => table.size > 0 && load(),
    };
  },
};

function serveRuns(hub: Hub, table: Table<Run>, load: LoadRuns): void {
  const { api, store } = hub;
  const { registry, attachments } = hub.sessions;

  api.serve(routes.startRun, async ({ prompt, title, ...given }) => {
    const spec = toRunSpec(given);
    checkMessageText(prompt, { hasImages: false });
    await (await import('./check.ts')).checkRun(spec, hub.env);
    const runs = await load();
    const token = runs.newToken();
    return attachments.forMessage(async (files) => {
      const body = await files.keepText(token, prompt);
      const firstLine = prompt.trim().split('\n', 1).join('').slice(0, TITLE_CHARS).trim();
      const run = runs.create({ token, spec, kind: 'task', title: title ?? firstLine });
      registry.change(token, (tx) => receiveReply(tx, { id: tx.newId(), source: 'user', ...body }));
      await store.saved();
      return { run: runs.records.view(run) };
    });
  });

  api.serve(routes.listRuns, async () => {
    const { records, queue } = await load();
    const shown = records.all().filter(({ token }) => !registry.get(token)?.archived);
    return { runs: shown.map((run) => records.view(run)), maxAtOnce: queue.maxAtOnce() };
  });

  api.serve(routes.showRun, async ({ token }) => {
    const canResume = resumeWith(registry.require(token)) !== undefined;
    // The panel asks this of every session that it shows.
    const run = table.get(token);
    if (!run) return { run: null, canResume, activity: [], saying: '' };
    const { records, activity } = await load();
    const lines = await runActivity(store, activity, token);
    return { run: records.view(run), canResume: false, activity: lines, saying: activity.saying(token) };
  });

  api.serve(routes.stopRun, async ({ token }) => {
    await (await load()).stop(token);
    await store.saved();
    return {};
  });

  api.serve(routes.resumeHeadless, async ({ token, ...grants }) => {
    const runs = await load();
    const run = await runs.resume(token, grants);
    await store.saved();
    return { run: runs.records.view(run) };
  });

  api.serve(routes.limitRuns, async ({ maxAtOnce }) => {
    (await load()).queue.setMaxAtOnce(maxAtOnce);
    await store.saved();
    return {};
  });
}
