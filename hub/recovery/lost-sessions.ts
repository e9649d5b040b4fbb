import { createSession } from '../../core/session/create.ts';
import { type Session, session } from '../../core/session/session.ts';
import { LOSSES } from '../../core/wording/losses.ts';
import type { Hub } from '../hub.ts';
import { applyPatch, type Patch } from '../store/journal.ts';
import { RETIRED_LOG, retiredRowsIn } from '../store/retired-records.ts';

type Parts = Pick<Hub, 'catalog' | 'store' | 'sessions' | 'settings' | 'log'>;

const SESSION_LOG = /^(?:retired-)?(ct_[0-9a-f]+)$/;

/** Gives a paused session to each history, and each change in the journal, whose own has been lost. */
export function recoverLostSessions(parts: Parts): void {
  const { store, sessions, log } = parts;
  const patches = store.orphans.filter(([[table]]) => table === 'sessions');
  const tokens = [
    ...store.logs().flatMap((name) => SESSION_LOG.exec(name)?.[1] ?? []),
    ...patches.map(([[, token = '']]) => token),
  ];
  for (const token of new Set(tokens)) {
    const wasDeleted = store.uncheckedTable('deletions').has(token);
    if (wasDeleted || sessions.registry.get(token)) continue;
    try {
      sessions.registry.create({
        ...(fromRecord(parts, token) ?? fromPatches(parts, token, patches)),
        paused: true,
      });
    } catch (error) {
      log.error('session not recovered', error);
    }
  }
}

/** One that had retired is whole in a log of its own. */
function fromRecord({ catalog, store }: Parts, token: string): Session | undefined {
  const rows = retiredRowsIn(store.lastEntry(RETIRED_LOG + token));
  const found = session.safeParse(rows.sessions).data;
  if (!found) return undefined;
  for (const table of catalog.sessionTables.filter((name) => name !== 'sessions'))
    store.uncheckedTable(table).set(token, rows[table]);
  store.removeLog(RETIRED_LOG + token);
  return found;
}

/** The journal may still have its latest queued messages and its title. */
function fromPatches({ sessions, settings }: Parts, token: string, patches: Patch[]): Session {
  const title = LOSSES.recoveredTitle[settings.language];
  const blank = createSession({ token, title }, sessions.registry.contextOf(''));
  const rows = new Map<string, unknown>([[token, structuredClone(blank)]]);
  for (const patch of patches.filter(([[, key]]) => key === token))
    applyPatch(new Map([['sessions', rows]]), patch);
  const { queue, outgoing, title: given } = session.safeParse(rows.get(token)).data ?? blank;
  return { ...blank, queue, outgoing, title: given };
}
