import { FEED_ENTRIES, type ToolEntry } from '../../core/api/activity.ts';
import { maskLiterals } from '../../core/requests/show.ts';
import { visibleText } from '../../core/text/visible.ts';
import { secretsIn, withoutSecrets, withoutSecretsSoFar } from '../../core/text/without-secrets.ts';
import type { Hub } from '../hub.ts';
import type { Cancel } from '../lib/clock.ts';
import { Signal } from '../lib/signal.ts';
import { type Entry, feedFiles, type TextEntry } from './files.ts';

const NAME_CHARS = 100;
const SUMMARY_CHARS = 200;
const TEXT_CHARS = 4000;
/** Far more than is shown, so that no secret is cut in two before it is masked. */
const UNMASKED_CHARS = 32_000;
const SAVE_AFTER_MS = 5000;

/** What an agent did, as a CLI's output or a hook tells it. `hub` is a step that the hub took for it. */
export type ActivityEvent =
  | { type: 'text' | 'hub'; text: string }
  | { type: 'tool-start'; id?: string; name: string; detail?: string }
  | { type: 'tool-end'; id?: string; name: string; detail?: string; failed: boolean }
  | { type: 'turn-end' };

type Call = Extract<Entry, { tool: string }>;
const isCall = (entry: Entry): entry is Call => 'tool' in entry;

/** A copy, since a slice would keep the whole of a large input in memory. */
function clip(text: string, chars: number): string {
  return text.length > chars ? `${[...text.slice(0, chars * 2)].slice(0, chars - 1).join('')}…` : text;
}

/** What each session's agent is doing, with secrets masked. A feed is in memory only until it has been saved. */
export class ActivityFeed {
  /** With the session's token. */
  readonly changed = new Signal<string>();
  readonly #hub: Hub;
  readonly #files: ReturnType<typeof feedFiles>;
  readonly #unsaved = new Map<string, Entry[]>();
  /** Text that is still arriving. It becomes one entry at the next other event. */
  readonly #streaming = new Map<string, { text: string; granted?: string[] }>();
  #usualSecrets: string[] | undefined;
  #cancelSave: Cancel | undefined;
  #writing: Promise<unknown> = Promise.resolve();

  constructor(hub: Hub) {
    this.#hub = hub;
    this.#files = feedFiles(hub.home);
  }

  /** The hub's key and its secret variables are always masked, and so are the variables named in `granted`. */
  record(token: string, event: ActivityEvent, granted?: string[]): void {
    const streamed = this.#streaming.get(token);
    if (event.type === 'text') {
      const text = ((streamed?.text ?? '') + event.text).slice(-UNMASKED_CHARS);
      this.#streaming.set(token, { text, granted });
    } else {
      this.#streaming.delete(token);
      const entries = [...this.#entriesOf(token)];
      const said = streamed?.text.trim();
      if (said)
        this.#add(entries, {
          kind: 'text',
          text: withoutSecrets(said, this.secrets(streamed?.granted)).slice(-TEXT_CHARS),
        });
      this.#apply(entries, event, granted);
      this.#unsaved.set(token, entries.slice(-FEED_ENTRIES));
      this.#cancelSave ??= this.#hub.clock.after(SAVE_AFTER_MS, () => void this.save());
    }
    this.changed.emit(token);
  }

  /** Oldest first. */
  calls(token: string): ToolEntry[] {
    return this.#entriesOf(token).filter(isCall);
  }

  texts(token: string): TextEntry[] {
    return this.#entriesOf(token).filter((entry) => 'text' in entry);
  }

  /** The text that is still arriving. */
  saying(token: string): string {
    const { text = '', granted } = this.#streaming.get(token) ?? {};
    return withoutSecretsSoFar(text.trim(), this.secrets(granted)).slice(-TEXT_CHARS);
  }

  secrets(granted?: string[]): string[] {
    const find = (): string[] => [this.#hub.key, ...secretsIn(this.#hub.env, granted)];
    if (granted) return find();
    this.#usualSecrets ??= find();
    return this.#usualSecrets;
  }

  save(): Promise<unknown> {
    this.#cancelSave?.();
    this.#cancelSave = undefined;
    return this.#inTurn(async () => {
      for (const [token, entries] of [...this.#unsaved]) {
        await this.#files.write(token, entries);
        if (this.#unsaved.get(token) === entries) this.#unsaved.delete(token);
      }
    });
  }

  forget(token: string): void {
    this.#unsaved.delete(token);
    this.#streaming.delete(token);
    void this.#inTurn(() => this.#files.remove(token));
  }

  /** The sessions that have a saved feed. */
  tokens(): Promise<string[]> {
    return this.#files.tokens();
  }

  #apply(entries: Entry[], event: ActivityEvent, granted?: string[]): void {
    if (event.type === 'tool-start') {
      this.#add(entries, { ...this.#describe(event, granted), state: 'running' });
    } else if (event.type === 'tool-end') {
      const { call, tool, summary } = this.#describe(event, granted);
      const open = entries.filter(isCall).filter(({ endedAt }) => endedAt === undefined);
      const named = open.filter((each) => each.tool === tool && each.state === 'running');
      const ended = call
        ? open.findLast((each) => each.call === call)
        : (named.findLast((each) => each.summary === summary) ?? named.at(-1));
      if (ended)
        Object.assign(ended, { state: event.failed ? 'failed' : 'ok', endedAt: this.#hub.clock.now() });
    } else if (event.type === 'turn-end') {
      // Clients say nothing of a call that was refused or cancelled. If its end comes after all, that corrects this.
      for (const each of entries.filter(isCall)) if (each.state === 'running') each.state = 'failed';
    } else {
      this.#add(entries, {
        kind: 'hub',
        text: clip(withoutSecrets(event.text, this.secrets(granted)), TEXT_CHARS),
      });
    }
  }

  #describe({ id, name, detail = '' }: { id?: string; name: string; detail?: string }, granted?: string[]) {
    const line = (detail && maskLiterals(detail.slice(0, UNMASKED_CHARS), this.secrets(granted)))
      .trim()
      .replace(/\s*\n\s*/g, ' ↵ ');
    return {
      call: id && clip(id, NAME_CHARS),
      tool: visibleText(clip(name, NAME_CHARS)),
      summary: visibleText(clip(line, SUMMARY_CHARS)),
    };
  }

  #add(entries: Entry[], fields: Omit<Call, 'seq' | 'at'> | Omit<TextEntry, 'seq' | 'at'>): void {
    const at = this.#hub.clock.now();
    entries.push({ seq: Math.max(Math.floor(at), (entries.at(-1)?.seq ?? 0) + 1), at, ...fields });
  }

  #entriesOf(token: string): Entry[] {
    return this.#unsaved.get(token) ?? this.#files.read(token);
  }

  #inTurn(write: () => Promise<void>): Promise<unknown> {
    this.#writing = this.#writing
      .then(write)
      .catch((error) => this.#hub.log.error('activity not saved', error));
    return this.#writing;
  }
}
