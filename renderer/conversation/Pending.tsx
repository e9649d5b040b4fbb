import { ArrowDown, ArrowUp, FastForward, Pencil, Trash2 } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import {
  editQueued,
  holdQueue,
  reorderQueued,
  steerQueued,
  TYPING_HOLD_MS,
  withdrawQueued,
} from '../../core/api/sessions.ts';
import { isReply, type ListedMessage } from '../../core/session/message.ts';
import { IconButton } from '../kit/Button.tsx';
import { FormDialog } from '../kit/Dialog.tsx';
import { MINUTE_MS } from '../kit/format.ts';
import { act } from '../kit/toast.tsx';
import { call } from '../live/api.ts';
import { MessageView } from './MessageView.tsx';
import { PersonMessage } from './PersonMessage.tsx';
import { useConversationText } from './strings.ts';

/** The messages on their way. Those still in the queue can be edited, moved and withdrawn. */
export function Pending({ token, messages }: { token: string; messages: ListedMessage[] }) {
  const text = useConversationText();
  // Held here, so that an edit outlives the delivery of its message.
  const [editing, setEditing] = useState<ListedMessage>();
  const queued = messages.filter((message) => message.state === 'queued' && isReply(message));

  const actionsFor = (message: ListedMessage, index: number) => {
    // The person's and steering messages always go first, so a message trades places only with its own kind.
    const [above, below] = [queued[index - 1], queued[index + 1]].map((other) =>
      other?.source === message.source && !other.steer === !message.steer ? other.id : undefined,
    );
    const { id } = message;
    return (
      <span className="queue-actions">
        {queued.length > 1 && (
          <>
            <IconButton
              small
              icon={ArrowUp}
              label={text.moveUp}
              disabled={!above}
              onClick={() => above && act(reorderQueued, { token, ids: [id, above] })}
            />
            <IconButton
              small
              icon={ArrowDown}
              label={text.moveDown}
              disabled={!below}
              onClick={() => below && act(reorderQueued, { token, ids: [below, id] })}
            />
          </>
        )}
        {!message.steer && (
          <IconButton
            small
            icon={FastForward}
            label={text.makeSteer}
            onClick={() => act(steerQueued, { token, id })}
          />
        )}
        {!message.overflow && (
          <IconButton small icon={Pencil} label={text.edit} onClick={() => setEditing(message)} />
        )}
        <IconButton
          small
          icon={Trash2}
          label={text.withdraw}
          onClick={() => act(withdrawQueued, { token, id })}
        />
      </span>
    );
  };

  return (
    <>
      {messages.map((message) =>
        queued.includes(message) ? (
          <PersonMessage
            key={message.id}
            token={token}
            message={message}
            actions={actionsFor(message, queued.indexOf(message))}
          />
        ) : (
          <MessageView key={message.id} token={token} message={message} />
        ),
      )}
      {editing && <EditDialog token={token} message={editing} onClose={() => setEditing(undefined)} />}
    </>
  );
}

function EditDialog({ token, message, onClose }: { token: string; message: ListedMessage; onClose(): void }) {
  const text = useConversationText();
  const [edited, setEdited] = useState(message.text);
  useQueueHold(token, edited);
  const save = (): Promise<void> => call(editQueued, { token, id: message.id, text: edited }).then(onClose);
  return (
    <FormDialog wide title={text.editTitle} save={save} onClose={onClose}>
      <textarea
        className="input"
        rows={8}
        aria-label={text.editTitle}
        value={edited}
        onChange={({ target }) => setEdited(target.value)}
      />
    </FormDialog>
  );
}

/** A dialog that the person has walked away from must not keep the agent idle all night. */
const ABANDONED_AFTER_MS = 10 * MINUTE_MS;

/** Keeps the session's messages in the queue for as long as `text` is being edited. */
function useQueueHold(token: string, text: string): void {
  const editedAt = useRef(0);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each change of the text counts
  useEffect(() => {
    editedAt.current = Date.now();
  }, [text]);
  useEffect(() => {
    // A hub that cannot be reached delivers nothing either.
    const hold = (held: boolean): unknown => call(holdQueue, { token, held }).catch(() => {});
    hold(true);
    const timer = setInterval(
      () => hold(Date.now() - editedAt.current < ABANDONED_AFTER_MS),
      TYPING_HOLD_MS / 6,
    );
    return () => {
      clearInterval(timer);
      hold(false);
    };
  }, [token]);
}
