import { type Stats, unwatchFile, watchFile } from 'node:fs';
import type { HubEvents } from '../../core/api/views.ts';
import type { Hub } from '../hub.ts';
import type { Cancel } from './clock.ts';

/** Polled, since that also follows a file that is missing, replaced, or behind a link. */
const POLLING = { interval: 1000, persistent: false };
/** After this the panel may have moved on, and a change is announced without being judged. */
const JUDGE_FOR_MS = 10 * 60_000;

type IsNews = (path: string) => Promise<boolean>;

export type FollowFiles = (change: HubEvents['changed'], paths: string[], isNews?: IsNews) => void;

/**
 * For a route whose answer comes from files: announces `change` once, when one of them changes. A panel that
 * still shows the answer reads it again, which renews the watch, so nothing stays watched for nobody.
 */
export function followShownFiles({ events, clock, onStop }: Hub): FollowFiles {
  const watches = new Map<string, { stop: Cancel; announce(): void; wasNews?: IsNews }>();
  let hasReaders = false;
  events.readers.subscribe((count) => {
    hasReaders = count > 0;
    // A stream that resumes then reads again.
    if (!hasReaders) for (const watch of watches.values()) watch.announce();
  });
  onStop(() => {
    for (const watch of watches.values()) watch.stop();
  });

  return (change, paths, isNews) => {
    if (!hasReaders) return;
    const key = JSON.stringify(change);
    const since = clock.now();
    // An earlier reader still shows its own answer, and a change that this one has seen is news to it.
    const wasNews = watches.get(key)?.wasNews ?? isNews;
    const judges = [...new Set([wasNews, isNews])];
    const announce = (): void => {
      watches.get(key)?.stop();
      events.publish('changed', change);
    };
    const listeners = [...new Set(paths)].map((path) => {
      const listener = async (now: Stats, before: Stats): Promise<void> => {
        if (now.ctimeMs === before.ctimeMs) return;
        const isJudged = isNews && clock.now() - since < JUDGE_FOR_MS;
        const verdicts = isJudged ? judges.map((judge) => judge?.(path).catch(() => true)) : [true];
        if ((await Promise.all(verdicts)).includes(true)) announce();
      };
      watchFile(path, POLLING, listener);
      return { path, listener };
    });
    // Only now, so that a file that both watch is not lost from sight in between.
    watches.get(key)?.stop();
    const stop = (): void => {
      watches.delete(key);
      for (const { path, listener } of listeners) unwatchFile(path, listener);
    };
    watches.set(key, { stop, announce, wasNews });
  };
}
