import type { RunView } from '../../core/api/runs.ts';
import type { Run } from '../../core/runs/run.ts';
import { addNote } from '../../core/session/transaction.ts';
import type { ActivityEvent, ActivityFeed } from '../activity/feed.ts';
import type { Hub } from '../hub.ts';
import { changePublisher } from '../lib/change-publisher.ts';
import type { Table } from '../store/table.ts';

/** What is known of each run, by its session's token, and telling the panel when that changes. */
export class RunRecords {
  readonly #hub: Hub;
  readonly #runs: Table<Run>;
  readonly #activity: ActivityFeed;
  readonly #announce: () => void;

  constructor(hub: Hub, runs: Table<Run>, activity: ActivityFeed) {
    this.#hub = hub;
    this.#runs = runs;
    this.#activity = activity;
    this.#announce = changePublisher(hub, 'runs');
    activity.changed.subscribe(this.#announce);
  }

  all(): Run[] {
    return [...this.#runs.values()];
  }

  find(token: string): Run | undefined {
    return this.#runs.get(token);
  }

  get(token: string): Run {
    const found = this.find(token);
    if (found) return found;
    throw new Error('The run is gone, since it could not be saved.');
  }

  put(run: Run): void {
    this.#runs.set(run.token, run);
    this.#announce();
  }

  change(token: string, change: Partial<Run>): void {
    this.put({ ...this.get(token), ...change });
  }

  remove(token: string): void {
    this.#runs.delete(token);
    this.#announce();
  }

  view({ task, unheard, totals, ...run }: Run): RunView {
    return { ...run, title: this.#hub.sessions.registry.get(run.token)?.title ?? run.id };
  }

  /** Tells the person, in the conversation. */
  note(token: string, text: string): void {
    this.#hub.sessions.registry.change(token, (tx) => addNote(tx, 'run', text));
  }

  log(token: string, event: ActivityEvent): void {
    this.#activity.record(token, event, this.find(token)?.spec.env);
  }
}
