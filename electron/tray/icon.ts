import type { SessionView } from '../../core/api/views.ts';
import { isDriven } from '../../core/session/driven.ts';
import { needsPerson } from '../../core/session/needs.ts';
import type { LinkState } from '../link/supervisor.ts';

export interface TrayIcon {
  state: 'idle' | 'running' | 'needs-you' | 'broken';
  /** How many sessions wait for the person. */
  count: number;
}

export function trayIconOf(sessions: SessionView[], link: LinkState, seenAt: number): TrayIcon {
  const count = sessions.filter((session) => needsPerson(session, seenAt)).length;
  if (link === 'broken') return { state: 'broken', count };
  if (count > 0) return { state: 'needs-you', count };
  return { state: sessions.some(isDriven) ? 'running' : 'idle', count };
}

/** macOS tints a template and writes the count beside it. Elsewhere the count has to be in the picture. */
export function iconName({ state, count }: TrayIcon, platform: NodeJS.Platform): string {
  if (platform === 'darwin') return `${state}Template`;
  return state === 'needs-you' ? `count-${count > 9 ? 'many' : count}` : state;
}
