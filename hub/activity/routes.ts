import { listActivity } from '../../core/api/activity.ts';
import type { HookAnswer, HookEvent } from '../../core/api/hooks.ts';
import type { Capability, Hub } from '../hub.ts';
import { changePublisher } from '../lib/change-publisher.ts';
import type { Requests } from '../requests/requests.ts';
import { requestsCapability } from '../requests/routes.ts';
import { followCurrentTool } from './current-tool.ts';
import { ActivityFeed } from './feed.ts';
import { FEED_FILE, FEED_FOLDER } from './files.ts';

export const activityCapability: Capability<ActivityFeed, { requests: Requests }> = {
  needs: { requests: requestsCapability },
  data: {
    files: { [FEED_FOLDER]: {} },
    purge: { names: { [FEED_FOLDER]: { [FEED_FILE]: true } } },
    // Format 1 has the activity of runs in these.
    sessionLogs: ['run-'],
  },
  start(hub, { requests }) {
    const { registry } = hub.sessions;
    const feed = new ActivityFeed(hub);
    const showCurrentTool = followCurrentTool(hub, feed);
    feed.changed.subscribe(showCurrentTool);
    feed.changed.subscribe(changePublisher(hub, 'activity'));
    recordHooks(hub, feed);
    requests.changed.subscribe(({ token, state, toolUseId: id, shown }) => {
      if (!token) return;
      // No hook tells of a denied call. An allowed one only begins now, and so does its time to run.
      if (state === 'denied') feed.record(token, { type: 'tool-end', id, name: shown.tool, failed: true });
      else showCurrentTool(token);
    });
    registry.left.subscribe((token) => feed.forget(token));
    hub.onStop(() => feed.save());

    hub.api.serve(listActivity, ({ token, limit }) => {
      registry.require(token);
      const calls = feed.calls(token).slice(-limit);
      return {
        activity: calls.map(({ seq, at, tool, summary, state, endedAt }) => ({
          seq,
          at,
          tool,
          summary,
          state,
          endedAt,
        })),
      };
    });

    async function resume(): Promise<void> {
      for (const token of await feed.tokens()) {
        const session = registry.get(token);
        if (!session) feed.forget(token);
        else if (session.dialogueState === 'WORKING' && !session.slowTool) showCurrentTool(token);
      }
    }
    return { service: feed, resume };
  },
};

function recordHooks({ sessions: { registry, hooks } }: Hub, feed: ActivityFeed): void {
  function recordTool(token: string, event: HookEvent, { interrupt }: HookAnswer): void {
    if ((event.kind !== 'before-tool' && event.kind !== 'after-tool') || event.chatTool || !event.toolName)
      return;
    const call = { id: event.toolUseId, name: event.toolName, detail: event.toolSummary };
    if (event.kind === 'after-tool')
      feed.record(token, { type: 'tool-end', ...call, failed: !!event.failure });
    else feed.record(token, { type: 'tool-start', ...call });
    if (event.kind === 'before-tool' && interrupt)
      feed.record(token, { type: 'tool-end', ...call, failed: true });
  }

  hooks.applied.subscribe(({ token, event, answer }) => recordTool(token, event, answer));
  registry.on('hooks', ({ before, after: { token, dialogueState } }) => {
    if (before?.dialogueState !== 'WORKING' || dialogueState === 'WORKING') return;
    // Not inside the change, since this may make another.
    queueMicrotask(
      () =>
        feed.calls(token).some(({ state }) => state === 'running') &&
        feed.record(token, { type: 'turn-end' }),
    );
  });
}
