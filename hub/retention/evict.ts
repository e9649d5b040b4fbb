// Taking sessions out of the live state: retiring them, and what deleting them shares with that.

import { ARCHIVE_TOPIC } from '../../core/api/retention.ts';
import type { SessionView } from '../../core/api/views.ts';
import type { Session } from '../../core/session/session.ts';
import type { Hub } from '../hub.ts';
import { activeAt } from '../sessions/retired.ts';
import { BOUNDS } from './bounds.ts';

/** Sessions in one write. A reply waits behind no more than that. */
const BATCH = 20;
/** Each session costs its compaction a file, and a hub that stops or starts has to wait for that compaction. */
const BATCHES_PER_COMPACTION = 10;

/** Calls `step` with a few items at a time, and `compact` after every so many steps and the last. */
export async function inBatches<Item>(
  items: Item[],
  step: (batch: Item[]) => Promise<void>,
  compact: () => Promise<void>,
): Promise<void> {
  for (let done = 0, steps = 1; done < items.length; done += BATCH, steps++) {
    await step(items.slice(done, done + BATCH));
    if (steps % BATCHES_PER_COMPACTION === 0 || done + BATCH >= items.length) await compact();
  }
}

export function isEndedOrArchived({ dialogueState, archived }: Session): boolean {
  return dialogueState === 'ENDED' || archived === true;
}

/** Makes a change that takes sessions out of the live state, and tells the panels once it is on disk. */
export async function evict(hub: Hub, tokens: string[], change: (token: string) => void): Promise<void> {
  const { store, events, sessions } = hub;
  const listed = tokens.flatMap((token): SessionView[] => {
    const session = sessions.registry.retired.get(token) ? undefined : sessions.registry.get(token);
    return session && !session.archived ? [sessions.view(session)] : [];
  });
  for (const token of tokens) change(token);
  await store.saved();
  for (const view of listed) events.publish('session', { ...view, archived: true });
  events.publish('changed', { topic: ARCHIVE_TOPIC });
}

/** Deletes the rows that other tables keep about sessions that are no longer there. */
export function dropLooseRows({ catalog, store, sessions: { registry } }: Hub): void {
  const live = store.uncheckedTable('sessions');
  const exists = (token = ''): boolean => live.has(token) || registry.retired.get(token) !== undefined;
  for (const [name, { sessionOf, keysInUse }] of catalog.tables) {
    if (!sessionOf && !keysInUse) continue;
    const [table, inUse] = [store.uncheckedTable(name), new Set(keysInUse?.(registry.all()))];
    for (const [key] of table.entries())
      if (!(sessionOf ? exists(sessionOf(key)) : inUse.has(key))) table.delete(key);
  }
}

/** Moves the ended and archived sessions that are too old, or too many, out of the live state. */
export async function retireOldSessions(hub: Hub): Promise<number> {
  const { registry } = hub.sessions;
  const now = hub.clock.now();
  const due = registry
    .all()
    .filter(isEndedOrArchived)
    .map((session) => ({ session, ageMs: now - activeAt(session) }))
    .sort((a, b) => a.ageMs - b.ageMs)
    .filter(
      ({ ageMs }, rank) => ageMs > (rank < BOUNDS.endedOrArchived ? BOUNDS.retireAfterMs : BOUNDS.graceMs),
    )
    .reverse();
  let retired = 0;
  const retire = async (batch: typeof due): Promise<void> => {
    // One that has changed since it was chosen waits for the next sweep.
    const tokens = batch
      .filter(({ session }) => registry.get(session.token) === session)
      .map(({ session }) => session.token)
      .filter((token) => !hub.catalog.blocksRetiring(token, hub.store));
    if (tokens.length > 0) await evict(hub, tokens, (token) => registry.retire(token));
    retired += tokens.length;
  };
  await inBatches(due, retire, async () => {
    dropLooseRows(hub);
    await hub.store.compact();
  });
  return retired;
}
