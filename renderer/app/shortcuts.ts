import { flushSync } from 'react-dom';
import { needsPerson } from '../../core/session/needs.ts';
import { allSessions, useHub } from '../live/store.ts';
import { listedTokens } from '../sessions/filter.ts';
import { openPage, openSession, showList, useNavigation } from './navigation.ts';

export const SEARCH_ID = 'search';
export const REPLY_ID = 'reply';

export function listenForShortcuts(): void {
  addEventListener('keydown', (event) => {
    if (event.isComposing || event.shiftKey || document.querySelector('dialog[open]')) return;
    const run = shortcutFor(event);
    if (!run) return;
    event.preventDefault();
    run();
  });
}

function shortcutFor({ key, altKey, ctrlKey, metaKey }: KeyboardEvent): (() => void) | undefined {
  if (altKey && key === 'ArrowDown') return () => openToReply(neighbour(1));
  if (altKey && key === 'ArrowUp') return () => openToReply(neighbour(-1));
  if (altKey || !(ctrlKey || metaKey)) return;
  if (key === 'j') return jumpToNextInNeed;
  if (key === 'i') return () => openPage('requests');
  if (key === 'k') return focusSearch;
}

/** The listed session below or above the open one. */
function neighbour(step: 1 | -1): string | undefined {
  const tokens = listedTokens();
  const index = tokens.indexOf(useNavigation.getState().token ?? '');
  return index < 0 ? tokens[0] : tokens[index + step];
}

export function jumpToNextInNeed(): void {
  const sessions = allSessions();
  const next = sessions.findIndex(({ token }) => token === useNavigation.getState().token) + 1;
  const inTurn = [...sessions.slice(next), ...sessions.slice(0, next)];
  openToReply(inTurn.find((session) => needsPerson(session, useHub.getState().seenAt))?.token);
}

/** Opens a session with the caret in its reply box. */
export function openToReply(token: string | undefined): void {
  if (!token) return;
  flushSync(() => openSession(token));
  // On a touch screen that would raise the keyboard over what they came to read.
  if (!matchMedia('(pointer: coarse)').matches) document.getElementById(REPLY_ID)?.focus();
}

function focusSearch(): void {
  flushSync(showList);
  const box = document.getElementById(SEARCH_ID) as HTMLInputElement | null;
  box?.focus();
  box?.select();
}
