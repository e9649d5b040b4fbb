import type { Hub } from '../hub.ts';
import { BOUNDS } from './bounds.ts';
import { dropLooseRows, inBatches, isResting, isRunning, leave } from './leaving.ts';
import { activeAt } from './retired.ts';

/** Moves the ended and archived sessions that are too old, or too many, out of the live state. */
export async function retireOldSessions(hub: Hub): Promise<number> {
  const { registry } = hub.sessions;
  const now = hub.clock.now();
  const due = registry
    .all()
    .filter(isResting)
    .map((session) => ({ session, ageMs: now - activeAt(session) }))
    .sort((a, b) => a.ageMs - b.ageMs)
    .filter(
      ({ ageMs }, rank) => ageMs > (rank < BOUNDS.restingSessions ? BOUNDS.retireAfterMs : BOUNDS.graceMs),
    )
    .reverse();
  let retired = 0;
  const retire = async (batch: typeof due): Promise<void> => {
    // One that has changed since it was chosen waits for the next sweep.
    const tokens = batch
      .filter(({ session }) => registry.get(session.token) === session && !isRunning(hub, session.token))
      .map(({ session }) => session.token);
    if (tokens.length > 0) await leave(hub, tokens, (token) => registry.retire(token));
    retired += tokens.length;
  };
  await inBatches(due, retire, async () => {
    dropLooseRows(hub);
    await hub.store.compact();
  });
  return retired;
}
