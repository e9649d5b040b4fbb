// What the rest of the panel shows of requests. The cards are loaded when there is one.
import { ShieldQuestion } from 'lucide-react';
import { lazy, useEffect } from 'react';
import { listRequests } from '../../core/api/requests.ts';
import type { RequestView } from '../../core/requests/request.ts';
import { tellOfRequests } from '../app/alerts.ts';
import { openPage } from '../app/navigation.ts';
import { MOD_KEY } from '../kit/format.ts';
import { Boundary } from '../kit/loading.tsx';
import { useRoute } from '../live/queries.ts';
import { useRequestText } from './strings.ts';

const RequestList = lazy(() => import('./RequestList.tsx'));

export function useRequests(): RequestView[] {
  return useRoute(listRequests, {}, { topic: 'requests' }).data?.requests ?? [];
}

/** The open requests of one chat, or else of all. */
export function OpenRequests({ token }: { token?: string }) {
  const requests = useRequests().filter((request) => !token || request.token === token);
  if (requests.length === 0) return null;
  return (
    <Boundary fallback={null}>
      <RequestList requests={requests} namesChat={!token} />
    </Boundary>
  );
}

/** Always in the top bar, so it is also what hears of a new one. */
export function RequestsPill() {
  const text = useRequestText();
  const requests = useRequests();
  useEffect(() => tellOfRequests(requests), [requests]);
  if (requests.length === 0) return null;
  return (
    <button
      type="button"
      className="pill"
      data-tone="amber"
      aria-label={text.count(requests.length)}
      title={`${text.requests} (${MOD_KEY}I)`}
      onClick={() => openPage('requests')}
    >
      <ShieldQuestion />
      {requests.length}
    </button>
  );
}
