import { create } from 'zustand';
import { stored } from '../live/stored.ts';

interface Place {
  /** Null until the hub's first state decides where to start. */
  page: string | null;
  token: string | null;
}

interface Navigation extends Place {
  /** Which of the two shows, in a window too narrow for both. */
  pane: 'list' | 'chat';
  /** A search hit to show in place of the newest messages. */
  found?: { id: string; before?: string };
  /** Set while the Changes tab is open: what it shows, such as a restore point's round. Empty for its default. */
  changes?: string;
  /** The card that a link asked for, until it has been scrolled to. */
  card?: string;
}

// A reload returns to this tab's place, and a new tab starts at the session last opened in any.
const tabPlace = stored<Place>('place', sessionStorage);
const lastToken = stored<string>('session');

export const useNavigation = create<Navigation>(() => ({
  page: null,
  token: lastToken.read() ?? null,
  pane: tabPlace.read()?.token ? 'chat' : 'list',
  ...tabPlace.read(),
}));

useNavigation.subscribe(({ page, token }) => {
  tabPlace.write({ page, token });
  lastToken.write(token ?? undefined);
});

export function openPage(page: string, card?: string): void {
  useNavigation.setState({ page, card });
}

export function openSession(token: string, found?: Navigation['found']): void {
  useNavigation.setState({ page: 'chats', pane: 'chat', token, found, changes: undefined });
}

export function openChanges(token: string, changes = ''): void {
  useNavigation.setState({ page: 'chats', pane: 'chat', token, changes });
}

export function showList(): void {
  useNavigation.setState({ page: 'chats', pane: 'list' });
}
