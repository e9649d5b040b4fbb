import { isFinished } from '../../core/runs/session.ts';
import type { Hub } from '../hub.ts';
import type { Table } from '../store/table.ts';
import type { RunRecords } from './records.ts';

const DEFAULT_AT_ONCE = 3;

/** Who may work now: so many runs at once, none that Pause all holds, and never two that name the same resource. */
export function runQueue({ settings, sessions }: Hub, records: RunRecords, limits: Table<number>) {
  const working = new Set<string>();
  const waiting = new Map<string, () => void>();
  const maxAtOnce = (): number => limits.get('atOnce') ?? DEFAULT_AT_ONCE;

  function setMaxAtOnce(count: number) {
    limits.set('atOnce', count);
    admit();
  }

  /** Resolves when it is this run's turn. `leave` must follow, even if this rejects. */
  function enter(
    token: string,
    signal: AbortSignal,
    onWait: (why: 'allPaused' | 'follows' | 'queued') => void,
  ): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener('abort', () => reject(signal.reason), { once: true });
      waiting.set(token, resolve);
      admit();
      if (waiting.has(token))
        onWait(isPaused(token) ? 'allPaused' : isBehindAnother(token) ? 'follows' : 'queued');
    });
  }

  function leave(token: string): void {
    waiting.delete(token);
    working.delete(token);
    admit();
  }

  function admit(): void {
    for (const [token, start] of waiting) {
      if (working.size >= maxAtOnce()) return;
      if (isPaused(token) || isBehindAnother(token) || needsWhatIsHeld(token)) continue;
      waiting.delete(token);
      working.add(token);
      start();
    }
  }

  /** A run that has begun is the person's to resume by itself, as any session is. */
  function isPaused(token: string): boolean {
    return (
      settings.current.allPaused && (!records.find(token)?.task || !!sessions.registry.get(token)?.paused)
    );
  }

  /** One that stops or asks holds up those behind it, since they build on its work. */
  function isBehindAnother(token: string): boolean {
    const run = records.find(token);
    if (!run || run.task) return false;
    return records.before(run).some((earlier) => {
      const session = sessions.registry.get(earlier.token);
      return earlier.state !== 'resting' || (session && !isFinished(session));
    });
  }

  /** Resources go with the lease, so they stay held between turns and across a restart. */
  function needsWhatIsHeld(token: string): boolean {
    const wanted = records.find(token)?.spec.resources ?? [];
    if (wanted.length === 0) return false;
    return records
      .all()
      .filter((other) => other.token !== token && (other.lease || working.has(other.token)))
      .some(({ spec }) => spec.resources.some((name) => wanted.includes(name)));
  }

  return { maxAtOnce, setMaxAtOnce, enter, leave, admit };
}
