// Where the person is. It is kept in the browser's history, and not in the address, which would show the token.
import { create } from 'zustand';
import { stored } from '../live/stored.ts';

export interface Found {
  id: string;
  before?: string;
  query: string;
}

interface Place {
  /** Null until the hub's first state decides where to start. */
  page: string | null;
  token: string | null;
  /** Which of the two shows, in a window too narrow for both. */
  pane: 'list' | 'chat';
  /** A search hit to show in place of the newest messages. */
  found?: Found;
  /** Set while the Changes tab is open: what it shows, such as a restore point's round. Empty for its default. */
  changes?: string;
}

interface Navigation extends Place {
  /** The card that a link asked for, until it has been scrolled to. */
  card?: string;
}

interface HistoryEntry {
  place: Place;
  /** The screens that Back leads through, the nearest last. */
  behind: string[];
}

/** chats.css has the same figure. */
const narrow = matchMedia('(width < 800px)');
/** A new tab starts at the session last opened in any. */
const lastToken = stored<string>('session');
/** Null where a link has just led. */
const currentEntry = (): HistoryEntry | null => history.state;
let behind = currentEntry()?.behind ?? [];

export const useNavigation = create<Navigation>(() => ({
  page: null,
  token: lastToken.read() ?? null,
  pane: 'list',
  ...currentEntry()?.place,
}));

useNavigation.subscribe(({ token }) => lastToken.write(token ?? undefined));

addEventListener('popstate', () => {
  const entry = currentEntry();
  behind = entry?.behind ?? [...behind, screenOf(useNavigation.getState())];
  if (entry) useNavigation.setState(entry.place);
});

/** Each change of screen is a step for Back. In a narrow window all chats are one, so Back leads to the list. */
function screenOf({ page, token, pane }: Place): string {
  return String(page !== 'chats' ? page : narrow.matches ? pane : token);
}

function entryOfNow(): HistoryEntry {
  const { page, token, pane, found, changes } = useNavigation.getState();
  return { place: { page, token, pane, found, changes }, behind };
}

/** Changes the place, with no step for Back. */
export function stayAt(change: Partial<Navigation>): void {
  useNavigation.setState(change);
  history.replaceState(entryOfNow(), '');
}

function goTo(change: Partial<Navigation>): void {
  // A chat that a link has opened gets the list behind it too.
  if (narrow.matches && change.pane === 'chat' && !currentEntry()) stayAt({ page: 'chats', pane: 'list' });
  const from = useNavigation.getState();
  if (!currentEntry() || screenOf(from) === screenOf({ ...from, ...change })) {
    stayAt(change);
    return;
  }
  behind = [...behind, screenOf(from)];
  useNavigation.setState(change);
  history.pushState(entryOfNow(), '');
}

export function openPage(page: string, card?: string): void {
  goTo({ page, card });
}

export function openSession(token: string, found?: Found): void {
  goTo({ page: 'chats', pane: 'chat', token, found, changes: undefined });
}

export function openChanges(token: string, changes = ''): void {
  goTo({ page: 'chats', pane: 'chat', token, changes });
}

export function showList(): void {
  if (behind.at(-1) === 'list' && screenOf(useNavigation.getState()) === 'chat') {
    // Shown at once, since the history moves only later.
    useNavigation.setState({ pane: 'list' });
    history.back();
  } else goTo({ page: 'chats', pane: 'list' });
}

/** Goes back to whatever was open before the panel. */
export function leavePanel(): void {
  history.go(-1 - behind.length);
}
