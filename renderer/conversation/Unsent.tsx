import { CircleAlert, Clock } from 'lucide-react';
import { DraftImage } from '../composer/DraftImage.tsx';
import { flush, takeBack, type UnsentMessage, useIsInFlight } from '../composer/outbox.ts';
import { Button } from '../kit/Button.tsx';
import { useKitText } from '../kit/strings.ts';
import { MessageText } from './MessageText.tsx';
import { useConversationText } from './strings.ts';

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
