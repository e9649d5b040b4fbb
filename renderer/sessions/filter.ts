import { create } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import type { SessionView } from '../../core/api/views.ts';
import { needsPerson } from '../../core/session/needs.ts';
import { hasEveryWord, wordsOf } from '../../core/text/search.ts';
import { useNavigation } from '../app/navigation.ts';
import { dotted } from '../kit/format.ts';
import { allSessions, useHub } from '../live/store.ts';

export const useFilter = create(() => ({ query: '', show: 'all' as 'all' | 'needs-me' }));

export function listedTokens(): string[] {
  const { query, show } = useFilter.getState();
  const words = wordsOf(query);
  const open = useNavigation.getState().token;
  // The open one stays, so that answering it does not pull its row from under the person.
  const shown = (session: SessionView): boolean =>
    show === 'all' || needsPerson(session, useHub.getState().seenAt) || session.token === open;
  const matches = ({ title, planLabel, workspace, clientLabel, token }: SessionView): boolean =>
    hasEveryWord(dotted(title, planLabel, workspace, clientLabel, token), words);
  return allSessions()
    .filter(words.length ? matches : shown)
    .map(({ token }) => token);
}

export function useListedTokens(): string[] {
  useFilter();
  const filtered = useFilter(({ show }) => show !== 'all');
  useNavigation(({ token }) => filtered && token);
  return useHub(useShallow(() => listedTokens()));
}
