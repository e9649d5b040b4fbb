import { Ban, Check, CheckCheck, CircleAlert, Clock } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ListedMessage } from '../../core/session/message.ts';
import { ENDING } from '../../core/wording/ending.ts';
import { DraftImage } from '../composer/DraftImage.tsx';
import { flush, takeBack, type UnsentMessage, useIsInFlight } from '../composer/outbox.ts';
import { Button } from '../kit/Button.tsx';
import { dotted, formatTime } from '../kit/format.ts';
import { useKitText } from '../kit/strings.ts';
import { useLanguage } from '../kit/text.ts';
import { useHub } from '../live/store.ts';
import { Attachment } from './Attachment.tsx';
import { MessageText } from './MessageText.tsx';
import { useConversationText } from './strings.ts';

const RECEIPT_ICONS = { queued: Clock, sent: Check, delivered: CheckCheck, withdrawn: Ban };

interface PersonMessageProps {
  token: string;
  message: ListedMessage;
  actions?: ReactNode;
}

export function PersonMessage({ token, message, actions }: PersonMessageProps) {
  const text = useConversationText();
  const { source, state, images, steer, repeat, typedInClient, answerTo, at } = message;
  const ending = ENDING[useLanguage()];
  const hasEnded = useHub((hub) => hub.sessions.get(token)?.status === 'ended');
  const isStranded = hasEnded && state === 'queued';
  const receipt = isStranded ? ending.neverDelivered : text.receipts[state];
  const Icon = isStranded ? Ban : RECEIPT_ICONS[state];
  return (
    <article className="message from-person" data-state={state} aria-label={text.sources[source]}>
      {!!images?.length && (
        <div className="cluster attachments">
          {images.map(({ file }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: one image may be attached twice, and none moves
            <Attachment key={index} token={token} file={file} />
          ))}
        </div>
      )}
      {message.text && (
        <div className="bubble">
          <MessageText token={token} message={message} />
        </div>
      )}
      <div className="message-meta">
        {actions}
        <span title={isStranded ? ending.ended : text.receiptMeanings[state]}>
          {dotted(
            formatTime(at),
            source === 'script' && text.sources.script,
            answerTo?.text && text.answerTo(answerTo.text),
            steer && text.steer,
            repeat && text.repeat,
            typedInClient ? text.typedInClient : receipt,
          )}
        </span>
        <Icon />
      </div>
    </article>
  );
}

/** A message that the hub has not acknowledged yet. */
export function Unsent({ message }: { message: UnsentMessage }) {
  const text = useConversationText();
  const { retry } = useKitText();
  const { token, images, failed } = message;
  const inFlight = useIsInFlight(message);
  return (
    <article
      className="message from-person"
      data-state={failed ? 'queued' : 'sending'}
      aria-label={text.sources.user}
    >
      {images.length > 0 && (
        <div className="cluster attachments">
          {images.map((id) => (
            <DraftImage key={id} id={id} />
          ))}
        </div>
      )}
      {message.text && (
        <div className="bubble">
          <MessageText token={token} message={message} />
        </div>
      )}
      <div className="message-meta">
        {failed && (
          <>
            <Button small variant="ghost" disabled={inFlight} onClick={() => takeBack(message)}>
              {text.takeBack}
            </Button>
            <Button small variant="ghost" onClick={flush}>
              {retry}
            </Button>
          </>
        )}
        {failed ? text.notSent : text.sending}
        {failed ? <CircleAlert className="tone-text" data-tone="red" /> : <Clock />}
      </div>
    </article>
  );
}
