import { existsSync } from 'node:fs';
import { listPoints, markSeen, pointsSpace, readDiff, restorePoint } from '../../core/api/changes.ts';
import { isLive } from '../../core/session/state.ts';
import { homePaths } from '../../host/home.ts';
import type { Capability, Hub, Started } from '../hub.ts';
import { lazy } from '../lib/lazy.ts';
import type { SessionChange } from '../sessions/registry.ts';
import type { Points } from './points.ts';

/** A message waits no longer than this for a point, which only the first of a huge folder should take. */
const MAX_HOLD_MS = 20_000;

/** Restore points. They are copies of the person's files, so no backup or mirror has them. */
export const changesCapability: Capability<() => Promise<Points>> = {
  data: { purge: { names: { 'restore-points': { '[0-9a-f]{24}': true } } } },
  start,
};

function start(hub: Hub): Started<() => Promise<Points>> {
  const { api, clock, settings } = hub;
  const { registry, waits } = hub.sessions;
  const points = lazy(async () => new (await import('./points.ts')).Points(hub));

  function save({ after, added }: SessionChange): void {
    if (!settings.current.restorePoints || !after.workspace || after.isRemote || !isLive(after)) return;
    const release = waits.holdBack(after.token);
    const cancel = clock.after(MAX_HOLD_MS, release);
    const report = added.findLast(({ source }) => source === 'agent');
    points()
      .then((all) => all.save(after, report?.id, release))
      .catch((error: unknown) => hub.log.error('restore point not saved', error))
      .finally(() => {
        cancel();
        release();
      });
  }
  registry.on('workspace', save);
  registry.on('newReport', save);

  async function tidy(): Promise<void> {
    if (existsSync(homePaths(hub.home).points)) await (await points()).tidy();
  }
  let limit = settings.current.maxPointMegabytes;
  settings.changed.subscribe(() => {
    if (limit !== settings.current.maxPointMegabytes) void tidy();
    limit = settings.current.maxPointMegabytes;
  });

  const review = () => import('./review.ts');
  api.serve(listPoints, async ({ token }) => (await review()).viewOf(await points(), token));
  api.serve(readDiff, async (input) => (await review()).diffOf(await points(), input));
  api.serve(markSeen, async ({ token, point }) => (await review()).setSeen(await points(), token, point));
  api.serve(restorePoint, async (input) => (await import('./restore.ts')).restore(await points(), input));
  api.serve(pointsSpace, async () => ({ bytes: await (await points()).folders.bytes() }));
  return { service: points, hooks: { afterDelete: tidy } };
}
