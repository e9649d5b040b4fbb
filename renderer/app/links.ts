import { create } from 'zustand';
import { KEY_PREFIXES, redeemTicket } from '../../core/api/sign-in.ts';
import { call, isDevice, storedKey, ticketFor, Unreachable } from '../live/api.ts';
import { reconnectNow } from '../live/shared-stream.ts';
import { allSessions, useHub } from '../live/store.ts';
import { stored } from '../live/stored.ts';
import { openPage, openSession, stayAt, useNavigation } from './navigation.ts';

/** Set inside the desktop app's window: `app`, or `vibrancy` where that window is translucent. */
export const storedShell = stored<string>('shell', sessionStorage);

export const useSignIn = create<{ problem?: 'refused' | 'unreachable' }>(() => ({}));

/** Acts on the link that opened the panel, and on each later one. Resolves once the first has signed in. */
export function followLinks(): Promise<void> {
  addEventListener('hashchange', () => void followAddress());
  useHub.subscribe((live, before) => {
    if (live.sessions !== before.sessions) chooseStart();
  });
  return followAddress();
}

function followAddress(): Promise<void> {
  const { hash } = location;
  if (hash) history.replaceState(null, '', location.pathname);
  return followHash(hash);
}

async function followHash(hash: string): Promise<void> {
  const { key, ticket, session, page, card, shell } = Object.fromEntries(new URLSearchParams(hash.slice(1)));
  if (shell) storedShell.write(shell);
  document.documentElement.dataset.shell = storedShell.read() ?? 'browser';
  if (session) openSession(session);
  if (page) openPage(page, card);
  if (useNavigation.getState().page) stayAt({});
  // The hub's own key is never kept, since it cannot be revoked.
  const kept = storedKey.read();
  const hubKey =
    key || (Object.values(KEY_PREFIXES).some((start) => kept?.startsWith(start)) ? undefined : kept);
  if (!ticket && !hubKey) return;
  // Any web page can open a link to the panel, and a wrong one must not sign the person out.
  useSignIn.setState({ problem: undefined });
  try {
    storedKey.write(await signIn(ticket, hubKey));
    reconnectNow();
  } catch (error) {
    if (ticket || key)
      useSignIn.setState({ problem: error instanceof Unreachable ? 'unreachable' : 'refused' });
  }
}

/** Signs in with a link, whatever was copied along with it, or else with the hub's key. */
export function followPasted(pasted: string): Promise<void> {
  const fragment = /#[\w=&%-]*\b(ticket|key)=\w[\w=&%-]*/.exec(pasted)?.[0];
  return followHash(fragment ?? `#key=${encodeURIComponent(pasted.replace(/["'\s]/g, '') || pasted)}`);
}

async function signIn(ticket: string | undefined, hubKey = ''): Promise<string> {
  return (await call(redeemTicket, { ticket: ticket || (await ticketFor(hubKey)) || '' })).key;
}

/** Fills in only what the person has not chosen, so no update ever moves them. */
function chooseStart(): void {
  const { page, token } = useNavigation.getState();
  if (page && token) return;
  const { sessions } = useHub.getState();
  stayAt({
    page: page ?? (sessions.size || isDevice ? 'chats' : 'connect'),
    token: token && sessions.has(token) ? token : (allSessions()[0]?.token ?? null),
  });
}
