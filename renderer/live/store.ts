import { create } from 'zustand';
import type { HubEvent, HubState, SessionView } from '../../core/api/views.ts';
import { type Language, parseLanguage } from '../../core/language.ts';
import { DEFAULT_SETTINGS, type Settings } from '../../core/settings.ts';
import { stored } from './stored.ts';

export type Connection = 'connecting' | 'live' | 'offline' | 'signed-out';

interface Live extends Omit<HubState, 'sessions'> {
  connection: Connection;
  /** By token, in order of creation. */
  sessions: Map<string, SessionView>;
  /** Counts the whole states received. Anything read before the latest one may be stale. */
  epoch: number;
  /** The hub's clock minus ours, which differ behind a forwarded port. */
  clockOffsetMs: number;
}

/** How the panel last looked, so that it opens that way before the hub has answered. */
export const lastLook = stored<{ language: Language; theme: Settings['theme'] }>('look');

/** The hub's state, kept current by the event stream. */
export const useHub = create<Live>(() => ({
  connection: 'connecting',
  sessions: new Map(),
  epoch: 0,
  clockOffsetMs: 0,
  settings: { ...DEFAULT_SETTINGS, theme: lastLook.read()?.theme ?? 'system' },
  language: lastLook.read()?.language ?? parseLanguage(navigator.language) ?? 'en',
  totals: { roundsToday: 0 },
  notices: [],
  version: '',
}));

const listeners = new Set<(event: HubEvent) => void>();

export function onHubEvent(listener: (event: HubEvent) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** As one update, since each costs a look at every session, and pausing them all is an event for each. */
export function applyEvents(events: HubEvent[]): void {
  useHub.setState((live) => reduce(live, events));
  for (const event of events) for (const listener of listeners) listener(event);
}

function reduce(before: Live, events: HubEvent[]): Live {
  let live = before;
  let hasNewSession = false;
  for (const { name, data } of events) {
    if (name === 'state')
      live = { ...live, ...data, sessions: byToken(data.sessions), epoch: live.epoch + 1 };
    else if (name === 'settings' || name === 'notices') live = { ...live, ...data };
    else if (name === 'totals') live = { ...live, totals: data };
    else if (name === 'session') {
      if (live.sessions === before.sessions) live = { ...live, sessions: new Map(live.sessions) };
      hasNewSession ||= !live.sessions.has(data.token);
      if (data.archived) live.sessions.delete(data.token);
      else live.sessions.set(data.token, data);
    }
  }
  if (!hasNewSession) return live;
  // One that comes back from the archive takes its old place.
  return { ...live, sessions: byToken(allSessions(live).sort((a, b) => a.createdAt - b.createdAt)) };
}

function byToken(sessions: SessionView[]): Map<string, SessionView> {
  return new Map(sessions.map((session) => [session.token, session]));
}

export function allSessions(live: Live = useHub.getState()): SessionView[] {
  return [...live.sessions.values()];
}

export function useSession(token: string | null): SessionView | undefined {
  return useHub((live) => (token ? live.sessions.get(token) : undefined));
}

export function useSessionCount(counts: (session: SessionView) => boolean): number {
  return useHub((live) => allSessions(live).filter(counts).length);
}
