import type { Language } from '../core/language.ts';
import { DEFAULT_SETTINGS, type Settings, settingsChange } from '../core/settings.ts';
import { chooseLanguage } from '../host/language.ts';
import { Signal } from './lib/signal.ts';
import type { Store } from './store/store.ts';
import type { Table } from './store/table.ts';

const ROW = 'general';

export class SettingsStore {
  readonly changed = new Signal();
  current: Settings = DEFAULT_SETTINGS;
  language: Language = 'en';
  readonly #table: Table<Partial<Settings>>;
  readonly #env: NodeJS.ProcessEnv;

  static async open(store: Store, env: NodeJS.ProcessEnv): Promise<SettingsStore> {
    const settings = new SettingsStore(await store.table('settings', settingsChange.loose()), env);
    store.rolledBack.subscribe(() => settings.reload());
    return settings;
  }

  private constructor(table: Table<Partial<Settings>>, env: NodeJS.ProcessEnv) {
    this.#table = table;
    this.#env = env;
    this.reload();
  }

  change(change: Partial<Settings>): void {
    this.#table.set(ROW, { ...this.#table.get(ROW), ...change });
    this.reload();
    this.changed.emit();
  }

  /** For when its row has changed by another way. */
  reload(): void {
    this.current = { ...DEFAULT_SETTINGS, ...this.#table.get(ROW) };
    this.language = chooseLanguage(this.current.language, this.#env);
  }
}
