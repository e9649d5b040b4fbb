import { create } from 'zustand';
import type { HubEvent, HubState, SessionView } from '../../core/api/views.ts';
import { type Language, parseLanguage } from '../../core/language.ts';
import { needsPerson } from '../../core/session/needs.ts';
import { DEFAULT_SETTINGS, type Settings } from '../../core/settings.ts';
import { stored } from './stored.ts';

export type Connection = 'connecting' | 'live' | 'offline' | 'signed-out';

interface PanelState extends Omit<HubState, 'sessions'> {
  connection: Connection;
  /** By token, in order of creation. */
  sessions: Map<string, SessionView>;
  /** Counts the whole states received. Anything read before the latest one may be stale. */
  epoch: number;
  /** The hub's clock minus ours, which differ behind a forwarded port. */
  clockOffsetMs: number;
  /** When the person last left the panel, by the hub's clock. */
  seenAt: number;
}

/** How the panel last looked, so that it opens that way before the hub has answered. */
export const lastAppearance = stored<{ language: Language; theme: Settings['theme'] }>('look');

export const storedSeenAt = stored<number>('seenAt');

/** The hub's state, kept current by the event stream. */
export const useHub = create<PanelState>(() => ({
  connection: 'connecting',
  sessions: new Map(),
  epoch: 0,
  clockOffsetMs: 0,
  seenAt: storedSeenAt.read() ?? Date.now(),
  settings: { ...DEFAULT_SETTINGS, theme: lastAppearance.read()?.theme ?? 'system' },
  language: lastAppearance.read()?.language ?? parseLanguage(navigator.language) ?? 'en',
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
  useHub.setState((state) => reduce(state, events));
  for (const event of events) for (const listener of listeners) listener(event);
}

function reduce(before: PanelState, events: HubEvent[]): PanelState {
  let state = before;
  let hasNewSession = false;
  for (const { name, data } of events) {
    if (name === 'state')
      state = { ...state, ...data, sessions: byToken(data.sessions), epoch: state.epoch + 1 };
    else if (name === 'settings' || name === 'notices') state = { ...state, ...data };
    else if (name === 'totals') state = { ...state, totals: data };
    else if (name === 'session') {
      if (state.sessions === before.sessions) state = { ...state, sessions: new Map(state.sessions) };
      hasNewSession ||= !state.sessions.has(data.token);
      if (data.archived) state.sessions.delete(data.token);
      else state.sessions.set(data.token, data);
    }
  }
  if (!hasNewSession) return state;
  // One that comes back from the archive takes its old place.
  return { ...state, sessions: byToken(allSessions(state).sort((a, b) => a.createdAt - b.createdAt)) };
}

function byToken(sessions: SessionView[]): Map<string, SessionView> {
  return new Map(sessions.map((session) => [session.token, session]));
}

export function allSessions(state: PanelState = useHub.getState()): SessionView[] {
  return [...state.sessions.values()];
}

export function useSession(token: string | null): SessionView | undefined {
  return useHub((state) => (token ? state.sessions.get(token) : undefined));
}

export function useSessionCount(counts: (session: SessionView) => boolean): number {
  return useHub((state) => allSessions(state).filter(counts).length);
}

export function sessionsInNeed(state: PanelState = useHub.getState()): SessionView[] {
  return allSessions(state).filter((session) => needsPerson(session, state.seenAt));
}
