import type { SessionView } from '../../core/api/views.ts';
import { countWaiting } from '../../core/requests/count.ts';
import type { RequestView } from '../../core/requests/request.ts';
import { isDriven } from '../../core/session/driven.ts';
import type { LinkState } from '../link/supervisor.ts';

export interface TrayIcon {
  state: 'idle' | 'running' | 'needs-you' | 'broken';
  /** How many chats wait for the person. */
  count: number;
}

export function trayIconOf(
  sessions: SessionView[],
  link: LinkState,
  seenAt: number,
  requests: RequestView[] = [],
): TrayIcon {
  const count = countWaiting(sessions, requests, seenAt);
  if (link === 'broken') return { state: 'broken', count };
  if (count > 0) return { state: 'needs-you', count };
  return { state: sessions.some(isDriven) ? 'running' : 'idle', count };
}

/** macOS tints a template and writes the count beside it. Elsewhere the count has to be in the picture. */
export function iconName({ state, count }: TrayIcon, platform: NodeJS.Platform): string {
  if (platform === 'darwin') return `${state}Template`;
  return state === 'needs-you' ? `count-${count > 9 ? 'many' : count}` : state;
}
