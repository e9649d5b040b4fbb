import { join } from 'node:path';
import * as z from 'zod';
import type { DeletedSession } from '../../core/api/retention.ts';
import { ApiError, codeOf, hubStopping } from '../../core/errors.ts';
import { homePaths } from '../../host/home.ts';
import type { Hub } from '../hub.ts';
import { withReserve } from '../lock/reserve.ts';
import { activeAt } from '../sessions/retired.ts';
import { DAY_MS } from './bounds.ts';
import { dropLooseRows, evict, inBatches, isEndedOrArchived } from './evict.ts';
import { remove, removeAttachments, removeTemporaries } from './files.ts';

/** These become paths that are removed with all that is under them. */
const folderName = z.string().regex(/^[\w-]+$/);
/** The other fields name the folders that the session's rows own. */
const deletion = z.object({ token: folderName }).catchall(folderName.optional());

/**
 * Deletes sessions. One write takes a session's rows and logs and notes the files that are still to go, so
 * after a crash it is either whole, or gone with its files soon to follow.
 */
export async function openDeletions(hub: Hub) {
  const { catalog, clock, home, store } = hub;
  const { registry } = hub.sessions;
  const { attachments, data, locks } = homePaths(home);
  const unfinished = await store.table('deletions', deletion);
  const openedAt = clock.now();
  let isStopping = false;
  hub.onStop(() => {
    isStopping = true;
  });

  /** Refuses them all if one cannot be deleted. */
  function named(tokens: string[]): DeletedSession[] {
    return [...new Set(tokens)].map((token) => {
      const { title } = registry.retired.get(token) ?? registry.require(token);
      const obstacle = obstacleTo(token);
      if (obstacle) throw obstacle;
      return { token, title };
    });
  }

  function olderThan(days: number, among?: string[]): DeletedSession[] {
    const latest = clock.now() - days * DAY_MS;
    const allowed = among && new Set(among);
    return [...registry.retired.all(), ...registry.all()]
      .filter(({ token }) => (allowed?.has(token) ?? true) && (lastActiveAt(token) ?? 0) <= latest)
      .filter(({ token }) => !obstacleTo(token))
      .map(({ token, title }) => ({ token, title }));
  }

  /** Gives those that it deleted, which leaves out any that got a message or came back to life meanwhile. */
  async function deleteAll(chosen: DeletedSession[]): Promise<DeletedSession[]> {
    const wasActiveAt = new Map(chosen.map(({ token }) => [token, lastActiveAt(token)]));
    const deleted: DeletedSession[] = [];
    const step = async (batch: DeletedSession[]): Promise<void> => {
      const free = batch.filter(
        ({ token }) => lastActiveAt(token) === wasActiveAt.get(token) && !obstacleTo(token),
      );
      const tokens = free.map(({ token }) => token);
      await evict(hub, tokens, erase);
      deleted.push(...free);
    };
    await inBatches(chosen, (batch) => evenOnFullDisk(() => step(batch)), finish);
    return deleted;
  }

  /** Removes the files of deleted sessions, and takes what they said out of the journal and the state file. */
  async function finish(): Promise<void> {
    if (unfinished.size === 0) return;
    await evenOnFullDisk(async () => {
      const tokens = await removeFiles();
      dropLooseRows(hub);
      for (const token of tokens) unfinished.delete(token);
      await store.saved();
    });
    await withReserve(locks, () => store.compact());
  }

  function erase(token: string): void {
    const retired = registry.retired.get(token);
    const folders = retired
      ? Object.fromEntries(catalog.folders.map(({ field }) => [field, retired[field]]))
      : catalog.foldersOf((table) => store.uncheckedTable(table).get(token));
    unfinished.set(token, deletion.parse({ token, ...folders }));
    registry.erase(token);
  }

  async function removeFiles(): Promise<string[]> {
    const rows = [...unfinished.values()];
    await store.saved();
    for (const { token, ...folders } of rows) {
      // A restore may be about to put these very files back. If not, the next start removes them.
      if (isStopping) throw hubStopping();
      // The person may have given the token to a new plan.
      if (!registry.get(token)) await removeAttachments(join(attachments, token));
      for (const { parent, field } of catalog.folders)
        if (folders[field]) await remove(join(home, parent, folders[field]));
    }
    await hub.loopHooks.afterDelete();
    // A state file that an earlier hub left half written holds the session too.
    await removeTemporaries(data, 0, openedAt);
    return rows.map(({ token }) => token);
  }

  /** A write that finds no room is tried again, in that of the sessions deleted so far and of the reserve. */
  function evenOnFullDisk(write: () => Promise<void>): Promise<void> {
    return withReserve(locks, () =>
      write().catch(async (error: unknown) => {
        if (codeOf(error) === 'disk_full' && unfinished.size > 0) {
          await removeFiles();
          await store.compact();
        }
        throw error;
      }),
    );
  }

  function lastActiveAt(token: string): number | undefined {
    const retired = registry.retired.get(token);
    if (retired) return retired.activeAt;
    const session = registry.get(token);
    return session && activeAt(session);
  }

  function obstacleTo(token: string): ApiError | undefined {
    const session = registry.retired.get(token) ? undefined : registry.get(token);
    if (session && !isEndedOrArchived(session))
      return new ApiError(409, 'session_live', {
        en: `${token} has not ended. End it or archive it first.`,
        zh: `${token} 还没有结束。请先结束或归档。`,
      });
    return catalog.blocksDeleting(token, store);
  }

  return { named, olderThan, delete: deleteAll, finish };
}
