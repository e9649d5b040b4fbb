import { ArrowDown } from 'lucide-react';
import { useEffect } from 'react';
import { listMessages } from '../../core/api/sessions.ts';
import { openSession } from '../app/navigation.ts';
import { useUnsent } from '../composer/outbox.ts';
import { Button } from '../kit/Button.tsx';
import { QueryView } from '../kit/loading.tsx';
import { useRoute } from '../live/queries.ts';
import { MessageView } from './MessageView.tsx';
import { useConversationText } from './strings.ts';

function centre(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'center' });
}

/** A search hit among its neighbours, read by itself so that its age costs nothing. */
export function Excerpt({ token, id, before }: { token: string; id: string; before?: string }) {
  const text = useConversationText();
  const page = useRoute(listMessages, { token, before, limit: 30 });
  const sending = useUnsent(token).some(({ failed }) => !failed);
  useEffect(() => {
    if (sending) openSession(token);
  }, [sending, token]);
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
