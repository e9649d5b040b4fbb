import { clientById } from '../../clients/clients.ts';
import { noteResetTime } from '../../core/session/failures.ts';
import type { Session } from '../../core/session/session.ts';
import type { Hub } from '../hub.ts';
import type { Cancel } from '../lib/clock.ts';
import { watchTranscript } from '../lib/transcript-tail.ts';

/** A client may tell when its limit resets only in its transcript, which it writes a moment after its hook. */
export function watchResetTimes({ sessions: { registry }, clock, onStop }: Hub): void {
  const watched = new Map<string, Cancel>();

  function forget(token: string): void {
    watched.get(token)?.();
    watched.delete(token);
  }

  function follow({ token, client, offReason, failure, hooks }: Session): void {
    const isUnknown = offReason === 'failed' && failure?.kind === 'limit' && !failure.resetsAt;
    if (!isUnknown) forget(token);
    const resetTimeIn = isUnknown && clientById(client ?? '').hooks?.resetTimeIn;
    if (!resetTimeIn || !hooks?.transcriptPath || watched.has(token)) return;
    const stop = watchTranscript(hooks.transcriptPath, clock, (entries) => {
      const resetsAt = entries.map(resetTimeIn).findLast(Boolean);
      if (resetsAt) registry.change(token, (tx) => noteResetTime(tx, resetsAt));
    });
    if (stop) watched.set(token, stop);
  }

  registry.all().forEach(follow);
  registry.on('hooks', ({ after }) => follow(after));
  registry.left.subscribe(forget);
  onStop(() => [...watched.keys()].forEach(forget));
}
