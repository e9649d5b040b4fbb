import type { RunView } from '../../core/api/runs.ts';
import type { Language } from '../../core/language.ts';
import type { Activity, Run } from '../../core/runs/run.ts';
import { addNote } from '../../core/session/transaction.ts';
import { secretsIn, withoutSecrets, withoutSecretsSoFar } from '../../core/text/without-secrets.ts';
import type { Hub } from '../hub.ts';
import { changePublisher } from '../lib/change-publisher.ts';
import type { Table } from '../store/table.ts';

const ACTIVITY_CHARS = 4000;
/** Far more than is shown, so that no secret is cut in two before it is masked. */
const SAYING_CHARS = 32_000;
const ACTIVITY_SHOWN = 200;

/** What is known of each run, by its session's token, and telling the panel when that changes. */
export class RunBook {
  readonly #hub: Hub;
  readonly #runs: Table<Run>;
  readonly #saying = new Map<string, string>();
  readonly #announce: () => void;

  constructor(hub: Hub, runs: Table<Run>) {
    this.#hub = hub;
    this.#runs = runs;
    this.#announce = changePublisher(hub, 'runs');
  }

  get language(): Language {
    return this.#hub.settings.language;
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

  /** The values that nothing of this run may show. */
  secretsOf(token: string): string[] {
    const { env, key } = this.#hub;
    return [key, ...secretsIn(env, this.find(token)?.spec.env)];
  }

  say(token: string, text: string): void {
    this.#saying.set(token, ((this.#saying.get(token) ?? '') + text).slice(-SAYING_CHARS));
    this.#announce();
  }

  finishSaying(token: string): void {
    const said = this.#saying.get(token)?.trim();
    this.#saying.delete(token);
    if (said) this.#append(token, 'text', withoutSecrets(said, this.secretsOf(token)).slice(-ACTIVITY_CHARS));
  }

  log(token: string, kind: Activity['kind'], text: string): void {
    this.finishSaying(token);
    this.#append(token, kind, withoutSecrets(text, this.secretsOf(token)).slice(0, ACTIVITY_CHARS));
  }

  #append(token: string, kind: Activity['kind'], text: string): void {
    const { store, clock } = this.#hub;
    store.append(`run-${token}`, { at: clock.now(), kind, text });
    this.#announce();
  }

  async activity(token: string) {
    const said = this.#saying.get(token)?.trim() ?? '';
    const saying = withoutSecretsSoFar(said, this.secretsOf(token)).slice(-ACTIVITY_CHARS);
    const activity: (Activity & { seq: number })[] = [];
    for await (const entry of this.#hub.store.history<Activity>(`run-${token}`)) {
      if (activity.unshift(entry) >= ACTIVITY_SHOWN) break;
    }
    return { activity, saying };
  }
}
