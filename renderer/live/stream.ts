import { createParser } from 'eventsource-parser';
import { events } from '../../core/api/hub.ts';
import type { HubEvent } from '../../core/api/views.ts';
import { ApiError } from '../../core/errors.ts';
import { open, storedKey } from './api.ts';

/** The Date header is cut to whole seconds, so a smaller difference is noise. */
const CLOCK_TOLERANCE_MS = 3000;

interface StreamListener {
  onOpen(clockOffsetMs: number): void;
  /** All that arrived together. */
  onEvents(events: HubEvent[]): void;
}

/** Reads the event stream, which starts with the whole state, and tells why it ended. */
export async function readStream({ onOpen, onEvents }: StreamListener): Promise<'offline' | 'signed-out'> {
  if (!storedKey.read()) return 'signed-out';
  const reading = new AbortController();
  try {
    const response = await open(events, {}, reading.signal);
    const offsetMs = Date.parse(response.headers.get('date') ?? '') - Date.now();
    onOpen(Math.abs(offsetMs) > CLOCK_TOLERANCE_MS ? offsetMs : 0);
    const arrived: HubEvent[] = [];
    const parser = createParser({
      onEvent: ({ event, data }) => arrived.push({ name: event, data: JSON.parse(data) } as HubEvent),
    });
    const write = (chunk: string): void => {
      parser.feed(chunk);
      if (arrived.length > 0) onEvents(arrived.splice(0));
    };
    await response.body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) return 'signed-out';
  } finally {
    reading.abort();
  }
  return 'offline';
}
