import type { Activity } from '../../core/runs/run.ts';
import { secretsIn, withoutSecrets, withoutSecretsSoFar } from '../../core/text/without-secrets.ts';
import type { Capability, Hub } from '../hub.ts';
import { Signal } from '../lib/signal.ts';

const ENTRY_CHARS = 4000;
/** Far more than is shown, so that no secret is cut in two before it is masked. */
const STREAMED_CHARS = 32_000;
const ENTRIES_SHOWN = 200;

/** What an agent did, as a CLI's output or a hook tells it. `hub` is a step that the hub took for it. */
export type ActivityEvent =
  | { type: 'text' | 'hub'; text: string }
  | { type: 'text-end' }
  | { type: 'tool-start'; name: string; detail?: string }
  | { type: 'tool-end'; name: string; failed: boolean };

/** What each session's agent is doing, with secrets masked. It is kept in a log beside the history. */
export class ActivityFeed {
  readonly changed = new Signal();
  readonly #hub: Hub;
  /** Text that is still arriving. It becomes one entry at the next other event. */
  readonly #streaming = new Map<string, { text: string; granted?: string[] }>();

  constructor(hub: Hub) {
    this.#hub = hub;
  }

  /** The hub's key and its secret variables are always masked, and so are the variables named in `granted`. */
  record(token: string, event: ActivityEvent, granted?: string[]): void {
    if (event.type === 'tool-end' && !event.failed) return;
    const streamed = this.#streaming.get(token);
    const append = (kind: Activity['kind'], text: string): void => {
      const masked = withoutSecrets(text, this.secrets(granted));
      const shown = kind === 'text' ? masked.slice(-ENTRY_CHARS) : masked.slice(0, ENTRY_CHARS);
      this.#hub.store.append(`run-${token}`, { at: this.#hub.clock.now(), kind, text: shown });
    };
    if (event.type === 'text') {
      const text = ((streamed?.text ?? '') + event.text).slice(-STREAMED_CHARS);
      this.#streaming.set(token, { text, granted });
    } else {
      this.#streaming.delete(token);
      if (streamed?.text.trim()) append('text', streamed.text.trim());
      if (event.type === 'hub') append('hub', event.text);
      if (event.type === 'tool-start') append('tool', `${event.name} ${event.detail ?? ''}`.trim());
      if (event.type === 'tool-end') append('failed-tool', event.name);
    }
    this.changed.emit();
  }

  /** The latest entries, oldest first, and the text that is still arriving. */
  async read(token: string) {
    const { text = '', granted } = this.#streaming.get(token) ?? {};
    const saying = withoutSecretsSoFar(text.trim(), this.secrets(granted)).slice(-ENTRY_CHARS);
    const activity: (Activity & { seq: number })[] = [];
    for await (const entry of this.#hub.store.history<Activity>(`run-${token}`)) {
      if (activity.unshift(entry) >= ENTRIES_SHOWN) break;
    }
    return { activity, saying };
  }

  secrets(granted?: string[]): string[] {
    return [this.#hub.key, ...secretsIn(this.#hub.env, granted)];
  }
}

export const activityCapability: Capability<ActivityFeed> = {
  data: { sessionLogs: ['run-'] },
  start: (hub) => ({ service: new ActivityFeed(hub) }),
};
