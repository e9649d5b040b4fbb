import { ChevronRight } from 'lucide-react';
import { type ComponentType, memo } from 'react';
import type { ListedMessage } from '../../core/session/message.ts';
import { dotted, formatTime } from '../kit/format.ts';
import { Boundary } from '../kit/loading.tsx';
import { useLanguage } from '../kit/text.ts';
import { MessageText } from './MessageText.tsx';
import { PersonMessage } from './PersonMessage.tsx';
import { Report } from './Report.tsx';
import { useConversationText } from './strings.ts';

type Props = { token: string; message: ListedMessage };

/** How a message shows, by its source. */
const MESSAGE_VIEWS: Record<ListedMessage['source'], ComponentType<Props>> = {
  user: PersonMessage,
  script: PersonMessage,
  agent: Report,
  auto: AutomaticMessage,
  keepalive: AutomaticMessage,
  verifier: AutomaticMessage,
  event: AutomaticMessage,
  system: SystemNote,
};

export const MessageView = memo((props: Props) => {
  const View = MESSAGE_VIEWS[props.message.source];
  return (
    <Boundary fallback={null}>
      <View {...props} />
    </Boundary>
  );
});

/** What the hub sent to the agent by itself: one quiet line that opens to the exact words. */
function AutomaticMessage({ token, message }: Props) {
  const text = useConversationText();
  const { source, round, state, at } = message;
  return (
    <details className="automatic">
      <summary className="quiet-line">
        <ChevronRight />
        {dotted(
          text.sources[source],
          !!round && text.round(round),
          (state === 'queued' || state === 'withdrawn') && text.receipts[state],
          formatTime(at),
        )}
      </summary>
      <MessageText token={token} message={message} />
    </details>
  );
}

function SystemNote({ message }: Props) {
  // The time is worded in the language of the moment.
  useLanguage();
  return <small className="system-note centred">{dotted(formatTime(message.at), message.text)}</small>;
}
