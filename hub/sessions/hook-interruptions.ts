import { type FSWatcher, watch } from 'node:fs';
import { open } from 'node:fs/promises';
import { clientById } from '../../clients/clients.ts';
import type { HookProtocol, Payload } from '../../clients/hooks/protocol.ts';
import type { Session } from '../../core/session/session.ts';
import { isOccupied } from '../../core/session/state.ts';
import type { Hub } from '../hub.ts';
import type { Cancel } from '../lib/clock.ts';

const TAIL_BYTES = 32_768;
const SETTLE_MS = 250;

interface Watched {
  path: string;
  watcher: FSWatcher;
  /** An interruption from before this time came before the last prompt, and does not count. */
  since: number;
  cancelRead?: Cancel;
}

async function lastEntries(path: string): Promise<Payload[]> {
  const file = await open(path);
  try {
    const position = Math.max(0, (await file.stat()).size - TAIL_BYTES);
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(TAIL_BYTES), position });
    const lines = buffer.toString('utf8', 0, bytesRead).split('\n');
    // The first may have lost its start, and the last may not have its end yet.
    return lines.slice(position > 0 ? 1 : 0, -1).map((line) => JSON.parse(line || '{}'));
  } finally {
    await file.close();
  }
}

/**
 * Some clients fire no hook when the person presses Esc, and one does not even cancel its wait. Their
 * transcripts show it, so those are watched while the agent is waiting or working.
 */
export function watchInterruptions({ sessions: { registry, hooks }, clock, onStop }: Hub): void {
  const watched = new Map<string, Watched>();

  function forget(token: string): void {
    watched.get(token)?.watcher.close();
    watched.get(token)?.cancelRead?.();
    watched.delete(token);
  }

  async function read(token: string, entry: Watched, protocol: HookProtocol): Promise<void> {
    const isStop = (line: Payload) =>
      Date.parse(String(line.timestamp)) > entry.since && protocol.isInterruption?.(line);
    if (!(await lastEntries(entry.path)).some(isStop) || watched.get(token) !== entry) return;
    const { client, conversation } = registry.require(token);
    if (!client || !conversation) return;
    entry.since = clock.now();
    hooks.handle({ kind: 'stop', outcome: 'aborted', client, conversationId: conversation.id });
  }

  function follow(session: Session): void {
    const { token } = session;
    const protocol = clientById(session.client ?? '').hooks;
    const path = protocol?.isInterruption && isOccupied(session) ? session.hooks?.transcriptPath : undefined;
    if (watched.get(token)?.path === path) return;
    forget(token);
    if (!path || !protocol) return;

    const onChange = (entry: Watched): void => {
      entry.cancelRead ??= clock.after(SETTLE_MS, () => {
        entry.cancelRead = undefined;
        // The format is the client's own, so one that we cannot read only means that we learn nothing.
        read(token, entry, protocol).catch(() => {});
      });
    };
    try {
      const watcher = watch(path, () => onChange(entry)).on('error', () => forget(token));
      const entry: Watched = { path, watcher, since: clock.now() };
      watched.set(token, entry);
    } catch {
      // It is on another machine, or not written yet. The session's next change tries again.
    }
  }

  registry.all().forEach(follow);
  registry.on('hooks', ({ after }) => follow(after));
  hooks.applied.subscribe(({ token, event }) => {
    const entry = watched.get(token);
    if (entry && event.kind === 'prompt') entry.since = clock.now();
  });
  onStop(() => [...watched.keys()].forEach(forget));
}
