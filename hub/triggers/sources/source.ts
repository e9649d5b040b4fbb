import type { IncomingHttpHeaders } from 'node:http';
import type { ApiError } from '../../../core/errors.ts';
import type { TriggerEvent } from '../../../core/triggers/event.ts';
import type { Source, Trigger } from '../../../core/triggers/trigger.ts';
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
  hub: Pick<Hub, 'clock' | 'env'>;
  trigger: Trigger;
  config: Config;
  secrets: Secrets;
  /** Aborts when the trigger is paused, changed or removed. */
  signal: AbortSignal;
  /** Resolves once the event is on disk. `again` is for a source that sees the same things at every look. */
  emit(
    event: TriggerEvent,
    options?: { again?: boolean; change?: Partial<Trigger> },
  ): Promise<{ refusal?: ApiError }>;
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
