import { join } from 'node:path';
import * as z from 'zod';
import type { DeletedSession } from '../../core/api/retention.ts';
import { ApiError, codeOf, hubStopping } from '../../core/errors.ts';
import { homePaths } from '../../host/home.ts';
import type { Hub } from '../hub.ts';
import { withReserve } from '../lock/reserve.ts';
import { activeAt } from '../sessions/retired.ts';
import type { Table } from '../store/table.ts';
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
export class Deletions {
  readonly #hub: Hub;
  readonly #unfinished: Table<z.infer<typeof deletion>>;
  readonly #openedAt: number;
  #isStopping = false;

  static async open(hub: Hub): Promise<Deletions> {
    return new Deletions(hub, await hub.store.table('deletions', deletion));
  }

  private constructor(hub: Hub, unfinished: Table<z.infer<typeof deletion>>) {
    this.#hub = hub;
    this.#unfinished = unfinished;
    this.#openedAt = hub.clock.now();
    hub.onStop(() => {
      this.#isStopping = true;
    });
  }

  /** Refuses them all if one cannot be deleted. */
  named(tokens: string[]): DeletedSession[] {
    const { registry } = this.#hub.sessions;
    return [...new Set(tokens)].map((token) => {
      const { title } = registry.retired.get(token) ?? registry.require(token);
      const obstacle = this.#obstacleTo(token);
      if (obstacle) throw obstacle;
      return { token, title };
    });
  }

  olderThan(days: number, among?: string[]): DeletedSession[] {
    const { registry } = this.#hub.sessions;
    const latest = this.#hub.clock.now() - days * DAY_MS;
    const allowed = among && new Set(among);
    return [...registry.retired.all(), ...registry.all()]
      .filter(({ token }) => (allowed?.has(token) ?? true) && (this.#activeAt(token) ?? 0) <= latest)
      .filter(({ token }) => !this.#obstacleTo(token))
      .map(({ token, title }) => ({ token, title }));
  }

  /** Gives those that it deleted, which leaves out any that got a message or came back to life meanwhile. */
  async delete(chosen: DeletedSession[]): Promise<DeletedSession[]> {
    const wasActiveAt = new Map(chosen.map(({ token }) => [token, this.#activeAt(token)]));
    const deleted: DeletedSession[] = [];
    const step = async (batch: DeletedSession[]): Promise<void> => {
      const free = batch.filter(
        ({ token }) => this.#activeAt(token) === wasActiveAt.get(token) && !this.#obstacleTo(token),
      );
      const tokens = free.map(({ token }) => token);
      await evict(this.#hub, tokens, (token) => this.#erase(token));
      deleted.push(...free);
    };
    await inBatches(
      chosen,
      (batch) => this.#evenOnFullDisk(() => step(batch)),
      () => this.finish(),
    );
    return deleted;
  }

  /** Removes the files of deleted sessions, and takes what they said out of the journal and the state file. */
  async finish(): Promise<void> {
    if (this.#unfinished.size === 0) return;
    const { store, home } = this.#hub;
    await this.#evenOnFullDisk(async () => {
      const tokens = await this.#removeFiles();
      dropLooseRows(this.#hub);
      for (const token of tokens) this.#unfinished.delete(token);
      await store.saved();
    });
    await withReserve(homePaths(home).locks, () => store.compact());
  }

  #erase(token: string): void {
    const { catalog, store, sessions } = this.#hub;
    const retired = sessions.registry.retired.get(token);
    const folders = retired
      ? Object.fromEntries(catalog.folders.map(({ field }) => [field, retired[field]]))
      : catalog.foldersOf((table) => store.uncheckedTable(table).get(token));
    this.#unfinished.set(token, deletion.parse({ token, ...folders }));
    sessions.registry.erase(token);
  }

  async #removeFiles(): Promise<string[]> {
    const { catalog, store, home, sessions } = this.#hub;
    const { attachments, data } = homePaths(home);
    const rows = [...this.#unfinished.values()];
    await store.saved();
    for (const { token, ...folders } of rows) {
      // A restore may be about to put these very files back. If not, the next start removes them.
      if (this.#isStopping) throw hubStopping();
      // The person may have given the token to a new plan.
      if (!sessions.registry.get(token)) await removeAttachments(join(attachments, token));
      for (const { parent, field } of catalog.folders)
        if (folders[field]) await remove(join(home, parent, folders[field]));
    }
    // A state file that an earlier hub left half written holds the session too.
    await removeTemporaries(data, 0, this.#openedAt);
    return rows.map(({ token }) => token);
  }

  /** A write that finds no room is tried again, in that of the sessions deleted so far and of the reserve. */
  #evenOnFullDisk(write: () => Promise<void>): Promise<void> {
    const { store, home } = this.#hub;
    return withReserve(homePaths(home).locks, () =>
      write().catch(async (error: unknown) => {
        if (codeOf(error) === 'disk_full' && this.#unfinished.size > 0) {
          await this.#removeFiles();
          await store.compact();
        }
        throw error;
      }),
    );
  }

  #activeAt(token: string): number | undefined {
    const { registry } = this.#hub.sessions;
    const retired = registry.retired.get(token);
    if (retired) return retired.activeAt;
    const session = registry.get(token);
    return session && activeAt(session);
  }

  #obstacleTo(token: string): ApiError | undefined {
    const { catalog, store, sessions } = this.#hub;
    const session = sessions.registry.retired.get(token) ? undefined : sessions.registry.get(token);
    if (session && !isEndedOrArchived(session))
      return new ApiError(409, 'session_live', {
        en: `${token} has not ended. End it or archive it first.`,
        zh: `${token} 还没有结束。请先结束或归档。`,
      });
    return catalog.blocksDeleting(token, store);
  }
}
