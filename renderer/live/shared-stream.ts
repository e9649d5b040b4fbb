import type { HubEvent } from '../../core/api/views.ts';
import { storedKey } from './api.ts';
import { allSessions, applyEvents, type Connection, useHub } from './store.ts';
import { readStream } from './stream.ts';

// A browser opens six connections to a host at most. So the tab that holds a lock reads the stream and
// passes it on, and when that tab closes the next in line takes over.

type Status = { connection: Connection; clockOffsetMs?: number };
type Note =
  | { kind: 'events'; events: HubEvent[]; to?: string }
  | { kind: 'status'; status: Status }
  | { kind: 'hello'; from: string }
  | { kind: 'retry' };

const RETRY_MS = { first: 250, longest: 3000 };

/** Takes a new number whenever `Note` changes, since a tab from before an upgrade may still be open. */
const SHARED_NAME = 'pchat.stream.2';

const channel = new BroadcastChannel(SHARED_NAME);
const thisTab = crypto.randomUUID();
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
  channel.onmessage = ({ data }: MessageEvent<Note>) => receive(data);
  storedKey.watch(reconnectNow);
  retryWhileOffline();
  post({ kind: 'hello', from: thisTab });
  void navigator.locks.request(SHARED_NAME, lead);
}

async function lead(): Promise<never> {
  leading = true;
  for (;;) {
    const key = storedKey.read();
    const connection = await readStream({
      onOpen: (clockOffsetMs) => publish({ kind: 'status', status: { connection: 'live', clockOffsetMs } }),
      onEvents: (events) => publish({ kind: 'events', events }),
    });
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

function receive(note: Note): void {
  if (note.kind === 'status') useHub.setState(note.status);
  else if (note.kind === 'retry') wakeLeader();
  else if (note.kind === 'hello') welcome(note.from);
  else if (!note.to || note.to === thisTab) applyEvents(note.events);
}

function welcome(tab: string): void {
  if (!leading) return;
  const { connection, clockOffsetMs, epoch, settings, language, totals, notices, version } =
    useHub.getState();
  const data = { sessions: allSessions(), settings, language, totals, notices, version };
  if (epoch > 0) post({ kind: 'events', events: [{ name: 'state', data }], to: tab });
  post({ kind: 'status', status: { connection, clockOffsetMs } });
}

function publish(note: Note): void {
  post(note);
  receive(note);
}

function post(note: Note): void {
  channel.postMessage(note);
}
