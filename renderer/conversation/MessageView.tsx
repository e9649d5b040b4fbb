import { ChevronRight, Play } from 'lucide-react';
import { type ComponentType, memo } from 'react';
import type { ListedMessage } from '../../core/session/message.ts';
import { RoundChanges } from '../changes/points.tsx';
import { CopyButton } from '../kit/Copy.tsx';
import { Pill } from '../kit/display.tsx';
import { dotted, formatTime } from '../kit/format.ts';
import { Boundary } from '../kit/loading.tsx';
import { useLanguage } from '../kit/text.ts';
import { BADGE_TONES, useStatusText } from '../sessions/status.ts';
import { ShepherdOffer } from '../triggers/ShepherdOffer.tsx';
import { MessageText } from './MessageText.tsx';
import { PersonMessage } from './PersonMessage.tsx';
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

function Report({ token, message }: Props) {
  const text = useConversationText();
  const { badge } = useStatusText();
  const { status = 'progress', nextStep, options, round, at } = message;
  return (
    <article className="message from-agent" aria-label={text.sources.agent}>
      <div className="bubble">
        <MessageText token={token} message={message} markdown />
        {nextStep && (
          <p className="next-step">
            <Pill tone="blue">
              <Play fill="currentColor" />
              {text.nextStep}
            </Pill>
            {nextStep}
          </p>
        )}
        {!!options?.length && <small className="offered">{text.options + options.join(' / ')}</small>}
        <ShepherdOffer token={token} report={message.text} />
      </div>
      <div className="message-meta">
        {status !== 'progress' && <Pill tone={BADGE_TONES[status]}>{badge[status]}</Pill>}
        {dotted(formatTime(at), !!round && text.round(round))}
        <RoundChanges token={token} messageId={message.id} />
        <CopyButton value={message.text} label={text.copyReport} />
      </div>
    </article>
  );
}
