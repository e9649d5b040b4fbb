import './conversation.css';
import { ArrowDown, MessageSquareDashed } from 'lucide-react';
import { useCallback, useEffect, useMemo, useRef, useState } from 'react';
import { listMessages } from '../../core/api/sessions.ts';
import { type Found, openSession, useNavigation } from '../app/navigation.ts';
import { useUnsent } from '../composer/outbox.ts';
import { Button } from '../kit/Button.tsx';
import { Empty } from '../kit/display.tsx';
import { Failure, QueryView, Spinner } from '../kit/loading.tsx';
import { useRoute } from '../live/queries.ts';
import { MessageView } from './MessageView.tsx';
import { Pending } from './Pending.tsx';
import { Unsent } from './PersonMessage.tsx';
import { showHit } from './show-hit.ts';
import { useConversationText } from './strings.ts';
import { Timeline } from './Timeline.tsx';
import { useMarkUnseen } from './unseen.ts';
import { useScroll } from './use-scroll.ts';
import { useThread } from './use-thread.ts';

export function Conversation({ token }: { token: string }) {
  const found = useNavigation((navigation) => navigation.found);
  return found ? <Excerpt key={found.id} token={token} {...found} /> : <Latest token={token} />;
}

function Latest({ token }: { token: string }) {
  const text = useConversationText();
  const { thread, error, refetch, loadOlder, trim } = useThread(token);
  const { scroller, content, following, follow, hold, onScroll } = useScroll(
    thread?.history[0]?.id,
    loadOlder,
  );
  const unsent = useUnsent(token);
  const lastSeq = thread?.history.at(-1)?.seq ?? -1;

  const [lastSeenSeq, setLastSeenSeq] = useState(lastSeq);
  if (following && lastSeenSeq !== lastSeq) setLastSeenSeq(lastSeq);
  const lastReport = thread?.history.findLast(({ source }) => source === 'agent');
  useMarkUnseen((lastReport?.seq ?? -1) > lastSeenSeq, follow);
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new message trims, never a scroll
  useEffect(() => {
    if (following) trim();
  }, [lastSeq]);

  // The person's own message always brings them to it.
  const unsentCount = useRef(unsent.length);
  useEffect(() => {
    if (unsent.length > unsentCount.current) follow();
    unsentCount.current = unsent.length;
  });

  const known = useMemo(
    () => new Set(thread && [...thread.history, ...thread.pending].map(({ id }) => id)),
    [thread],
  );
  return (
    <div className="conversation">
      <div
        ref={scroller}
        className="timeline-scroll"
        // The browser would scroll up when something above goes, which would pass for the reader leaving the bottom.
        style={{ overflowAnchor: following ? 'none' : undefined }}
        role="log"
        aria-label={text.conversation}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the history must scroll by keyboard
        tabIndex={0}
        onScroll={onScroll}
      >
        <div ref={content} className="timeline">
          {!thread && (error ? <Failure error={error} onRetry={() => refetch()} /> : <Spinner />)}
          {thread && known.size + unsent.length === 0 && (
            <Empty icon={MessageSquareDashed} title={text.empty}>
              <p>{text.emptyBody}</p>
            </Empty>
          )}
          {thread?.hasMore && (
            <Button small variant="ghost" className="centred" onClick={loadOlder}>
              {text.earlier}
            </Button>
          )}
          {thread && (
            <Timeline
              token={token}
              messages={thread.history}
              lastCollapsibleSeq={lastSeenSeq}
              onExpand={hold}
            />
          )}
          {thread && <Pending token={token} messages={thread.pending} />}
          {unsent.map((message) => !known.has(message.id) && <Unsent key={message.id} message={message} />)}
        </div>
      </div>
      {!following && (
        <Button
          small
          className="to-latest"
          icon={ArrowDown}
          variant={lastSeq > lastSeenSeq ? 'primary' : 'plain'}
          onClick={follow}
        >
          {lastSeq > lastSeenSeq ? text.newMessages : text.latest}
        </Button>
      )}
    </div>
  );
}

/** A search hit among its neighbours, read by itself so that its age costs nothing. */
function Excerpt({ token, id, before, query }: { token: string } & Found) {
  const text = useConversationText();
  const page = useRoute(listMessages, { token, before, limit: 30 });
  useMarkUnseen(true, () => openSession(token));
  const sending = useUnsent(token).some(({ failed }) => !failed);
  useEffect(() => {
    if (sending) openSession(token);
  }, [sending, token]);
  const centre = useCallback((hit: HTMLElement | null) => void (hit && showHit(hit, query)), [query]);
  return (
    <div className="conversation">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the history must scroll by keyboard */}
      <div className="timeline-scroll" role="log" aria-label={text.conversation} tabIndex={0}>
        <div className="timeline excerpt">
          <QueryView from={page}>
            {({ messages }) =>
              messages.map((message) => (
                <div
                  key={message.id}
                  ref={message.id === id ? centre : undefined}
                  aria-current={message.id === id}
                >
                  <MessageView token={token} message={message} />
                </div>
              ))
            }
          </QueryView>
        </div>
      </div>
      <Button
        small
        className="to-latest"
        icon={ArrowDown}
        variant="primary"
        onClick={() => openSession(token)}
      >
        {text.backToLatest}
      </Button>
    </div>
  );
}
