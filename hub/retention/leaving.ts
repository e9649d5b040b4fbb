// What retiring a session and deleting one have in common.
import { ARCHIVE_TOPIC } from '../../core/api/retention.ts';
import type { SessionView } from '../../core/api/views.ts';
import type { Session } from '../../core/session/session.ts';
import type { Hub } from '../context.ts';
import { isTree } from '../store/patch.ts';

/** Sessions in one write. A reply waits behind no more than that. */
const BATCH = 20;

export function batchesOf<Item>(items: Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / BATCH) }, (_, index) =>
    items.slice(index * BATCH, (index + 1) * BATCH),
  );
}

export function isResting({ dialogueState, archived }: Session): boolean {
  return dialogueState === 'ENDED' || archived === true;
}

/** Whether its headless run has yet to stop, or to put its worktree away. */
export function isRunning({ store }: Hub, token: string): boolean {
  const runs = store.uncheckedTable('runs');
  const run = runs.has(token) && runs.get(token);
  return isTree(run) && (run.lease !== undefined || run.state !== 'resting');
}

/** Makes a change that takes sessions out of the live state, and tells the panels once it is on disk. */
export async function leave(hub: Hub, tokens: string[], change: (token: string) => void): Promise<void> {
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
export function dropLooseRows({ store, sessions: { registry } }: Hub): void {
  const dropUnless = (name: string, isNeeded: (key: string) => boolean): void => {
    const table = store.uncheckedTable(name);
    for (const [key] of table.entries()) if (!isNeeded(key)) table.delete(key);
  };
  const live = store.uncheckedTable('sessions');
  const exists = (token = ''): boolean => live.has(token) || registry.retired.get(token) !== undefined;
  const transcripts = new Set(registry.all().map(({ hooks }) => hooks?.transcriptPath));
  dropUnless('transcripts', (path) => transcripts.has(path));
  dropUnless('replyIds', (key) => exists(key.split(' ', 1)[0]));
  dropUnless('alertsSent', (key) => exists(key.split(' ')[1]));
}
