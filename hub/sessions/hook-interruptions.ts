import { clientById } from '../../clients/clients.ts';
import type { Payload } from '../../clients/hooks/protocol.ts';
import type { Session } from '../../core/session/session.ts';
import { isOccupied } from '../../core/session/state.ts';
import type { Hub } from '../hub.ts';
import type { Cancel } from '../lib/clock.ts';
import { watchTranscript } from '../lib/transcript-tail.ts';

interface Watched {
  path: string;
  stop: Cancel;
  /** An interruption from before this time came before the last prompt, and does not count. */
  since: number;
}

/**
 * Some clients fire no hook when the person presses Esc, and one does not even cancel its wait. Their
 * transcripts show it, so those are watched while the agent is waiting or working.
 */
export function watchInterruptions({ sessions: { registry, hooks }, clock, onStop }: Hub): void {
  const watched = new Map<string, Watched>();

  function forget(token: string): void {
    watched.get(token)?.stop();
    watched.delete(token);
  }

  function read(token: string, entries: Payload[]): void {
    const entry = watched.get(token);
    const { client, conversation } = registry.require(token);
    if (!entry || !client || !conversation) return;
    const isStop = (line: Payload) =>
      Date.parse(String(line.timestamp)) > entry.since && clientById(client).hooks?.isInterruption?.(line);
    if (!entries.some(isStop)) return;
    entry.since = clock.now();
    hooks.handle({ kind: 'stop', outcome: 'aborted', client, conversationId: conversation.id });
  }

  function follow(session: Session): void {
    const { token } = session;
    const protocol = clientById(session.client ?? '').hooks;
    const canBeStopped = isOccupied(session) || (session.wakeable && session.hooks?.holdsStop);
    const path = protocol?.isInterruption && canBeStopped ? session.hooks?.transcriptPath : undefined;
    if (watched.get(token)?.path === path) return;
    forget(token);
    // Where there is no such file, the session's next change tries again.
    const stop = path && watchTranscript(path, clock, (entries) => read(token, entries));
    if (stop) watched.set(token, { path, stop, since: clock.now() });
  }

  registry.all().forEach(follow);
  registry.on('hooks', ({ after }) => follow(after));
  hooks.applied.subscribe(({ token, event }) => {
    const entry = watched.get(token);
    if (entry && event.kind === 'prompt') entry.since = clock.now();
  });
  onStop(() => [...watched.keys()].forEach(forget));
}
