import pLimit from 'p-limit';
import { deleteSessions, type Swept, sweepNow } from '../../core/api/retention.ts';
import { listArchived } from '../../core/api/sessions.ts';
import type { SessionView } from '../../core/api/views.ts';
import { hasEveryWord, wordsOf } from '../../core/text/search.ts';
import type { Capability, Hub, Started } from '../hub.ts';
import type { Cancel } from '../lib/clock.ts';
import { periodicYield } from '../lib/yield.ts';
import { BOUNDS } from './bounds.ts';
import { openDeletions } from './delete.ts';
import { imageQuota } from './images.ts';

/** The archive, deleting from it, and the sweeps that keep the home within its bounds. */
export const retentionCapability: Capability = { start };

async function start(hub: Hub): Promise<Started<void>> {
  const { api, log } = hub;
  const deletions = await openDeletions(hub);
  await deletions.finish().catch((error: unknown) => log.error('deletion not finished', error));

  const oneAtATime = pLimit(1);
  const sweep = (): Promise<Swept> => {
    const swept = oneAtATime(async () => (await import('./sweep.ts')).sweep(hub));
    swept.catch((error: unknown) => log.error('sweep failed', error));
    return swept;
  };
  hub.onStop(sweepAfterActivity(hub, () => void sweep()));

  api.serve(sweepNow, sweep);
  api.serve(listArchived, ({ query, limit }) => readArchive(hub, query, limit));
  api.serve(deleteSessions, async ({ tokens, olderThanDays, dryRun }) => {
    const chosen =
      olderThanDays === undefined
        ? deletions.named(tokens ?? [])
        : deletions.olderThan(olderThanDays, tokens);
    return { sessions: dryRun ? chosen : await deletions.delete(chosen) };
  });
  return { hooks: { beforeImage: imageQuota(hub) } };
}

async function readArchive(hub: Hub, query: string, limit = Number.POSITIVE_INFINITY) {
  const { registry, view } = hub.sessions;
  const words = wordsOf(query);
  const matching = [...registry.retired.all(), ...registry.all().filter(({ archived }) => archived)].filter(
    ({ title, token }) => hasEveryWord(`${title} ${token}`, words),
  );
  const yieldIfDue = periodicYield();
  const sessions: SessionView[] = [];
  for (const { token } of matching.sort((a, b) => a.lastContactAt - b.lastContactAt).slice(-limit)) {
    const session = registry.get(token);
    if (session) sessions.push(view(session));
    await yieldIfDue();
  }
  return { sessions: sessions.sort((a, b) => a.createdAt - b.createdAt), total: matching.length };
}

/** Only a hub in use grows, so activity is what makes a sweep due, and a hub that stays idle has no timer for it. */
export function sweepAfterActivity(
  { events, clock }: Pick<Hub, 'events' | 'clock'>,
  sweep: () => void,
): Cancel {
  let cancel: Cancel;
  const awaitActivity = (): void => {
    cancel = events.once(() => {
      cancel = clock.after(BOUNDS.sweepDelayMs, () => {
        cancel = clock.after(BOUNDS.sweepEveryMs - BOUNDS.sweepDelayMs, awaitActivity);
        sweep();
      });
    });
  };
  awaitActivity();
  return () => cancel();
}
