import type { IncomingHttpHeaders } from 'node:http';
import type { ApiError } from '../../../core/errors.ts';
import type { TriggerEvent } from '../../../core/triggers/event.ts';
import type { Source, SourceOf, Trigger } from '../../../core/triggers/trigger.ts';
import type { Hub } from '../../hub.ts';

export interface Secrets {
  secret?: string;
  token?: string;
}

export interface Delivery {
  body: Uint8Array;
  headers: IncomingHttpHeaders;
}

/** What a source is given while its trigger is on. */
export interface SourceContext<Config extends Source> {
  hub: Pick<Hub, 'clock' | 'env' | 'settings' | 'systemProxy'>;
  trigger: Trigger;
  config: Config;
  secrets: Secrets;
  /** Aborts when the trigger is paused, changed or removed. */
  signal: AbortSignal;
  /** Resolves once the event is on disk. `again` is for a source that sees the same things at every look. */
  emit(
    event: TriggerEvent,
    options?: { again?: boolean; change?: Partial<Trigger> },
  ): Promise<{ rejection?: ApiError }>;
  /** Stores a change that comes with no event. */
  change(change: Partial<Trigger>): void;
  hasSeen(key: unknown[]): boolean;
  /** This is the subject's version now, whatever was heard before. */
  setVersion(subject: string, version: string): void;
  setStatus(status: { problem?: string; nextAt?: number }): void;
}

export interface SourceKind<Config extends Source> {
  /** Refuses what a schema cannot, such as an unknown time zone. */
  check?(config: Config, secrets: Secrets): void;
  /** Looks for events until the signal aborts. */
  watch?(context: SourceContext<Config>): Promise<void>;
  /** Reads a webhook. It throws unless the signature holds. */
  receive?(delivery: Delivery, context: SourceContext<Config>): TriggerEvent | Promise<TriggerEvent>;
}

/** Each is loaded on first use, with its library. */
const SOURCES: { [Type in Source['type']]: () => Promise<SourceKind<SourceOf<Type>>> } = {
  timer: async () => (await import('./timer.ts')).timer,
  webhook: async () => (await import('./webhook.ts')).webhook,
  github: async () => (await import('./github/github.ts')).github,
  slack: async () => (await import('./slack.ts')).slack,
};

export function kindOf({ type }: Source): Promise<SourceKind<Source>> {
  return SOURCES[type]();
}
