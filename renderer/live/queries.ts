// What the panel reads from routes. The event stream says when to read again, so nothing polls.
import {
  hashKey,
  notifyManager,
  type Query,
  QueryClient,
  type UseQueryResult,
  useQuery,
} from '@tanstack/react-query';
import type { InputOf, OutputOf, Route } from '../../core/api/route.ts';
import { firstPaint } from '../kit/first-paint.ts';
import { call } from './api.ts';
import { onHubEvent } from './store.ts';

// The hub answers with no network too. Nothing is kept once it is off the screen, so nothing old shows.
const DEFAULTS = { networkMode: 'always', gcTime: 0, retry: false } as const;

export const queryClient = new QueryClient({
  defaultOptions: { queries: { ...DEFAULTS, refetchOnWindowFocus: false }, mutations: DEFAULTS },
});

interface RefetchOn {
  /** Of a `changed` event. With an `id`, an event that names another id is ignored. */
  topic?: string;
  id?: string;
  /** Any value that changes when the answer does. The last answer shows until the next has come. */
  version?: unknown;
}

/** Reads a route, and again after a reconnection. A null `input` reads nothing. */
export function useRoute<R extends Route>(
  route: R,
  input: InputOf<R> | null,
  { topic, id, version }: RefetchOn = {},
): UseQueryResult<OutputOf<R>> {
  const request = hashKey([route.path, input]);
  return useQuery<OutputOf<R>>({
    queryKey: [request, topic, version],
    queryFn: ({ signal }) => firstPaint().then(() => call(route, input as InputOf<R>, signal)),
    enabled: input !== null,
    meta: { topic, id },
    placeholderData: (last, query) => (query?.queryKey[0] === request ? last : undefined),
  });
}

export function refetchOnHubEvents(): void {
  // By default it is a timer, which would show a conversation a frame after its session.
  notifyManager.setScheduler(queueMicrotask);
  onHubEvent(({ name, data }) => {
    if (name === 'state') {
      // A request from before the reconnection may never be answered.
      void queryClient.cancelQueries({ type: 'active', predicate: (query) => !query.isStatic() });
      void queryClient.invalidateQueries();
    } else if (name === 'changed') {
      const predicate = ({ meta }: Query): boolean =>
        meta?.topic === data.topic && (!meta.id || !data.id || meta.id === data.id);
      void refetchAfterChange(predicate);
    }
  });
}

/** A request under way may predate the change, so one more follows it. A burst of changes costs two. */
async function refetchAfterChange(predicate: (query: Query) => boolean): Promise<void> {
  const refetch = () => queryClient.invalidateQueries({ predicate }, { cancelRefetch: false });
  if (queryClient.isFetching({ predicate })) await refetch();
  await refetch();
}
