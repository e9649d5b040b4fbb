import * as z from 'zod';
import * as routes from '../../core/api/runs.ts';
import { type Run, type RunSpec, run as storedRun, toRunSpec } from '../../core/runs/run.ts';
import { titleOf } from '../../core/runs/tasks.ts';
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

  /** All are checked before any starts. */
  async function startTasks(spec: RunSpec, tasks: { prompt: string; title?: string }[], inOrder = false) {
    for (const { prompt } of tasks) checkMessageText(prompt, { hasImages: false });
    const { checkRun, branchOf } = await import('./check.ts');
    await checkRun(spec, hub.env);
    const [runs, target] = await Promise.all([load(), branchOf(spec.folder, hub.env)]);
    return attachments.forMessage(async (files) => {
      const ready = [];
      for (const { prompt, title = titleOf(prompt) } of tasks) {
        const token = runs.newToken();
        ready.push({ token, title, body: await files.keepText(token, prompt) });
      }
      const tokens = ready.map(({ token }) => token);
      const started = ready.map(({ token, title, body }, at) => {
        const after = inOrder ? tokens[at - 1] : undefined;
        const run = runs.create({ token, spec, kind: 'task', title, target, after });
        registry.change(token, (tx) => receiveReply(tx, { id: tx.newId(), source: 'user', ...body }));
        return runs.records.view(run);
      });
      await store.saved();
      return started;
    });
  }

  api.serve(routes.startRun, async ({ prompt, title, ...given }) => {
    const [run] = await startTasks(toRunSpec(given), [{ prompt, title }]);
    return { run: run as routes.RunView };
  });

  api.serve(routes.queueTasks, async ({ prompts, inOrder, ...given }) => {
    const tasks = prompts.map((prompt) => ({ prompt }));
    return { runs: await startTasks(toRunSpec(given), tasks, inOrder) };
  });

  const endings = [
    [routes.mergeTask, 'merge'],
    [routes.keepTask, 'keep'],
    [routes.discardTask, 'discard'],
  ] as const;
  for (const [route, ending] of endings) {
    api.serve(route, async ({ token }) => {
      await (await load()).tasks[ending](token);
      await store.saved();
      return {};
    });
  }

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
