import type { ToolEntry } from '../../core/api/activity.ts';
import type { Session } from '../../core/session/session.ts';
import type { Hub } from '../hub.ts';
import { afterUptime, type Cancel } from '../lib/clock.ts';
import type { ActivityFeed } from './feed.ts';

/** A call is unusual once it has taken this many times as long as the same call did before. */
const UNUSUAL_RATIO = 2;

function longestBefore(calls: ToolEntry[], { tool, summary }: ToolEntry): number {
  const same = calls.filter((each) => each.state === 'ok' && each.tool === tool && each.summary === summary);
  return Math.max(0, ...same.map(({ at, endedAt = at }) => endedAt - at));
}

/**
 * Gives the function that brings a session up to date with its feed: it shows the tool that is running, and calls the
 * person if nothing else happens for unusually long.
 */
export function followCurrentTool(hub: Hub, feed: ActivityFeed): (token: string) => void {
  const { clock, sessions, settings } = hub;
  const { registry } = sessions;
  const timers = new Map<string, Cancel>();
  hub.onStop(() => {
    for (const cancel of timers.values()) cancel();
  });

  function setSlowTool(token: string, slowTool: Session['slowTool']): void {
    registry.change(token, ({ session }) => Object.assign(session, { slowTool }));
  }

  function onOverdue(token: string, { tool }: ToolEntry): void {
    timers.delete(token);
    // An open request is why it takes long, and has called the person already.
    if (registry.get(token)?.request) update(token);
    else setSlowTool(token, { name: tool, since: clock.now() });
  }

  function update(token: string): void {
    timers.get(token)?.();
    timers.delete(token);
    const session = registry.get(token);
    const calls = session?.dialogueState === 'WORKING' ? feed.calls(token) : [];
    const current = calls.findLast(({ state }) => state === 'running');
    sessions.showTool(token, current && { name: current.tool, summary: current.summary, since: current.at });
    if (session?.slowTool) setSlowTool(token, undefined);
    if (!current) return;
    const patienceMs = Math.max(settings.current.offAfterMs, UNUSUAL_RATIO * longestBefore(calls, current));
    timers.set(
      token,
      afterUptime(clock, patienceMs, () => onOverdue(token, current)),
    );
  }

  return update;
}
