import { FEED_ENTRIES } from '../../core/api/activity.ts';
import type { Activity } from '../../core/runs/run.ts';
import type { ActivityFeed } from '../activity/feed.ts';
import type { Store } from '../store/store.ts';

/** A run's feed as lines of text, oldest first. What format 1 logged for it comes before. */
export async function runActivity(store: Store, feed: ActivityFeed, token: string): Promise<Activity[]> {
  const calls = feed.calls(token).map(({ seq, at, tool, summary, state }): Activity => {
    return { seq, at, kind: state === 'failed' ? 'failed-tool' : 'tool', text: `${tool} ${summary}`.trim() };
  });
  const lines = [...calls, ...feed.texts(token)].sort((a, b) => a.seq - b.seq);
  for await (const line of store.history<Activity>(`run-${token}`)) {
    if (lines.unshift(line) >= FEED_ENTRIES) break;
  }
  return lines.slice(-FEED_ENTRIES);
}
