import { createParser } from 'eventsource-parser';
import { events } from '../../core/api/hub.ts';
import type { HubEvent } from '../../core/api/views.ts';
import { ApiError } from '../../core/errors.ts';
import { isDevice, open, storedKey } from './api.ts';
import { allSessions, applyEvents, type Connection, useHub } from './store.ts';

/** The Date header is cut to whole seconds, so a smaller difference is noise. */
const CLOCK_TOLERANCE_MS = 3000;

// A browser opens six connections to a host at most. So the tab that holds a lock reads the stream and
// passes it on, and when that tab closes the next in line takes over.

type Status = { connection: Connection; clockOffsetMs?: number };
type TabMessage =
  | { kind: 'events'; events: HubEvent[]; to?: string }
  | { kind: 'status'; status: Status }
  | { kind: 'hello'; from: string }
  | { kind: 'retry' };

const RETRY_MS = { first: 250, longest: 3000 };

/** Takes a new number whenever `TabMessage` changes, since a tab from before an upgrade may still be open. */
const SHARED_NAME = 'pchat.stream.2';

const thisTab = crypto.randomUUID();
/** A phone freezes a tab that is out of sight, so there each reads for itself. */
const group = isDevice ? thisTab : SHARED_NAME;
const channel = new BroadcastChannel(group);
let leading = false;
let wakeLeader = (): void => {};

/** True in one tab only: the one that should make a sound. */
export function isLeadingTab(): boolean {
  return leading;
}

export function reconnectNow(): void {
  if (leading) wakeLeader();
  else post({ kind: 'retry' });
}

export function shareStream(): void {
  channel.onmessage = ({ data }: MessageEvent<TabMessage>) => receive(data);
  storedKey.watch(reconnectNow);
  retryWhileOffline();
  post({ kind: 'hello', from: thisTab });
  void navigator.locks.request(group, lead);
}

async function lead(): Promise<never> {
  leading = true;
  for (;;) {
    const key = storedKey.read();
    const connection = await readStream();
    if (key !== storedKey.read()) continue;
    publish({ kind: 'status', status: { connection } });
    await new Promise<void>((resolve) => {
      wakeLeader = resolve;
    });
  }
}

/** Every tab keeps time, because the leader may be a hidden one whose timers the browser has slowed. */
function retryWhileOffline(): void {
  let timer: number | undefined;
  const retryIn = (delayMs: number): void => {
    timer = window.setTimeout(() => {
      reconnectNow();
      retryIn(Math.min(delayMs * 2, RETRY_MS.longest));
    }, delayMs);
  };
  useHub.subscribe(({ connection }, before) => {
    if (connection === before.connection) return;
    clearTimeout(timer);
    if (connection === 'offline') retryIn(RETRY_MS.first);
  });
}

function receive(message: TabMessage): void {
  if (message.kind === 'status') useHub.setState(message.status);
  else if (message.kind === 'retry') wakeLeader();
  else if (message.kind === 'hello') welcome(message.from);
  else if (!message.to || message.to === thisTab) applyEvents(message.events);
}

function welcome(tab: string): void {
  if (!leading) return;
  const { connection, clockOffsetMs, epoch, settings, language, totals, notices, version } =
    useHub.getState();
  const data = { sessions: allSessions(), settings, language, totals, notices, version };
  if (epoch > 0) post({ kind: 'events', events: [{ name: 'state', data }], to: tab });
  post({ kind: 'status', status: { connection, clockOffsetMs } });
}

function publish(message: TabMessage): void {
  post(message);
  receive(message);
}

function post(message: TabMessage): void {
  channel.postMessage(message);
}

/** Passes on the event stream, which starts with the whole state, and tells why it ended. */
async function readStream(): Promise<'offline' | 'signed-out'> {
  if (!storedKey.read()) return 'signed-out';
  const reading = new AbortController();
  // A phone that slept, or changed its network, may never hear that the stream has broken.
  const restart = (): unknown => document.hidden || reading.abort();
  if (isDevice) document.addEventListener('visibilitychange', restart, { signal: reading.signal });
  try {
    const response = await open(events, {}, reading.signal);
    const offsetMs = Date.parse(response.headers.get('date') ?? '') - Date.now();
    const clockOffsetMs = Math.abs(offsetMs) > CLOCK_TOLERANCE_MS ? offsetMs : 0;
    publish({ kind: 'status', status: { connection: 'live', clockOffsetMs } });
    const arrived: HubEvent[] = [];
    const parser = createParser({
      onEvent: ({ event, data }) => arrived.push({ name: event, data: JSON.parse(data) } as HubEvent),
    });
    const write = (chunk: string): void => {
      parser.feed(chunk);
      if (arrived.length > 0) publish({ kind: 'events', events: arrived.splice(0) });
    };
    await response.body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) return 'signed-out';
  } finally {
    reading.abort();
  }
  return 'offline';
}
