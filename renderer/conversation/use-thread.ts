import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { listMessages } from '../../core/api/sessions.ts';
import { toastError } from '../kit/toast.tsx';
import { call } from '../live/api.ts';
import { queryClient } from '../live/queries.ts';
import { onHubEvent } from '../live/store.ts';
import { type Thread, type ThreadEvent, trimmedTo, withEvent, withNewest, withOlder } from './thread.ts';

/** Enough to fill a tall window: opening a conversation costs the same at any length. */
const FIRST_PAGE = 20;
const LATER_PAGE = 60;
/** What stays rendered of a conversation that is followed all night. */
const KEPT_WHILE_FOLLOWING = 200;

const keyOf = (token: string) => ['thread', token];
const cached = (token: string) => queryClient.getQueryData<Thread>(keyOf(token));

/** The conversation that the panel opens with, until its view takes over or anything changes. */
let ahead: { token: string; thread: Thread; stop(): void } | undefined;

/** For before there is a view. If it fails, the view asks again and shows why. */
export async function readAhead(token: string): Promise<void> {
  const thread = await readNewest(token).catch(() => undefined);
  if (thread) ahead = { token, thread, stop: onHubEvent(forgetAhead) };
}

function forgetAhead(): void {
  ahead?.stop();
  ahead = undefined;
}

/** Reads a conversation, and keeps it current from the event stream. */
export function useThread(token: string) {
  const { data, error, refetch } = useQuery({
    queryKey: keyOf(token),
    queryFn: ({ signal }) => readNewest(token, signal),
    initialData: () => (ahead?.token === token ? ahead.thread : undefined),
    refetchOnMount: ahead?.token !== token,
    // It would copy each message that has moved, and so render it again.
    structuralSharing: false,
  });
  useEffect(forgetAhead, []);
  useEffect(
    () =>
      onThreadEvent(token, (event) => {
        if (!queryClient.isFetching({ queryKey: keyOf(token) }))
          change(token, (thread) => withEvent(thread, event));
      }),
    [token],
  );
  return {
    thread: data,
    error,
    refetch,
    loadOlder: () => loadOlder(token).catch(toastError),
    trim: () => change(token, (thread) => trimmedTo(thread, KEPT_WHILE_FOLLOWING)),
  };
}

async function readNewest(token: string, signal?: AbortSignal): Promise<Thread> {
  // The page may or may not include the events that arrive while it is being read.
  const during: ThreadEvent[] = [];
  const stop = onThreadEvent(token, (event) => during.push(event));
  // After an outage, a longer page is likelier to join on to what the person is reading.
  const limit = cached(token) ? KEPT_WHILE_FOLLOWING : FIRST_PAGE;
  const page = await call(listMessages, { token, limit }, signal).finally(stop);
  return during.reduce(withEvent, withNewest(cached(token), page));
}

async function loadOlder(token: string): Promise<void> {
  const { history, hasMore } = cached(token) ?? {};
  if (!hasMore) return;
  const first = history?.[0];
  const input = { token, before: first?.seq?.toString(), limit: LATER_PAGE };
  // The calls of one scroll share a request.
  const page = await queryClient.fetchQuery({
    queryKey: ['older', input],
    queryFn: () => call(listMessages, input),
  });
  change(token, (thread) => {
    if (!first) return withNewest(thread, page);
    return thread.history[0]?.seq === first.seq ? withOlder(thread, page) : thread;
  });
}

function change(token: string, update: (thread: Thread) => Thread): void {
  queryClient.setQueryData<Thread>(keyOf(token), (thread) => thread && update(thread));
}

function onThreadEvent(token: string, listener: (event: ThreadEvent) => void): () => void {
  return onHubEvent((event) => {
    if ((event.name === 'message' || event.name === 'pending') && event.data.token === token) listener(event);
  });
}
