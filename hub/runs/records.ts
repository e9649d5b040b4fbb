import type { RunView } from '../../core/api/runs.ts';
import type { Run } from '../../core/runs/run.ts';
import { markOf } from '../../core/runs/session.ts';
import type { Session } from '../../core/session/session.ts';
import { addNote } from '../../core/session/transaction.ts';
import type { ActivityEvent, ActivityFeed } from '../activity/feed.ts';
import type { Hub } from '../hub.ts';
import { changePublisher } from '../lib/change-publisher.ts';
import type { Table } from '../store/table.ts';

export type RunRecords = ReturnType<typeof runRecords>;

/** What is known of each run, by its session's token, and telling the panel when that changes. */
export function runRecords(hub: Hub, runs: Table<Run>, activity: ActivityFeed) {
  const announce = changePublisher(hub, 'runs');
  activity.changed.subscribe((token) => runs.has(token) && announce());
  const all = (): Run[] => [...runs.values()];
  const find = (token: string): Run | undefined => runs.get(token);

  function get(token: string): Run {
    const found = find(token);
    if (found) return found;
    throw new Error('The run is gone, since it could not be saved.');
  }

  function put(run: Run): void {
    runs.set(run.token, run);
    mark(run.token, markOf(run));
    announce();
  }

  function change(token: string, fields: Partial<Run>): void {
    put({ ...get(token), ...fields });
  }

  function remove(token: string): void {
    runs.delete(token);
    mark(token, undefined);
    announce();
  }

  function mark(token: string, run: Session['run']): void {
    const { registry } = hub.sessions;
    const session = registry.get(token);
    if (session && session.run !== run) registry.change(token, (tx) => Object.assign(tx.session, { run }));
  }

  /** The tasks ahead of it in its queue, the nearest first. */
  function before({ after }: Run): Run[] {
    const earlier = after && find(after);
    return earlier ? [earlier, ...before(earlier)] : [];
  }

  function view({ task, unheard, totals, ...run }: Run): RunView {
    return { ...run, title: hub.sessions.registry.get(run.token)?.title ?? run.id };
  }

  /** Tells the person, in the conversation. */
  function note(token: string, text: string): void {
    hub.sessions.registry.change(token, (tx) => addNote(tx, 'run', text));
  }

  function log(token: string, event: ActivityEvent): void {
    activity.record(token, event, find(token)?.spec.env);
  }

  return { all, find, get, put, change, remove, before, view, note, log };
}
