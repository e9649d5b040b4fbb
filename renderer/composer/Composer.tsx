import './composer.css';
import { ArrowUp, ImagePlus, Play, SquareSlash } from 'lucide-react';
import { type ClipboardEvent, type KeyboardEvent, useRef } from 'react';
import { askContinue, SHORTCUTS } from '../../core/api/sessions.ts';
import type { SessionView } from '../../core/api/views.ts';
import { REPLY_ID } from '../app/shortcuts.ts';
import { useUnseen } from '../conversation/unseen.ts';
import { Button, IconButton } from '../kit/Button.tsx';
import { MOD_KEY } from '../kit/format.ts';
import { act } from '../kit/toast.tsx';
import { DraftImage } from './DraftImage.tsx';
import { changeDraft, EMPTY_DRAFT, useDraft } from './drafts.ts';
import { attachImages, forgetImages } from './images.ts';
import { send } from './outbox.ts';
import { useSlashMenu } from './slash.tsx';
import { useComposerText } from './strings.ts';
import { noteTyping, stopTyping } from './typing.ts';

/** Safari ends a composition before it reports the Enter that ended it, and marks that key only by this code. */
const IME_KEY_CODE = 229;

/** A keyboard on the screen has no Shift+Enter, so there Enter breaks the line. */
const sends = ({ shiftKey, metaKey, ctrlKey }: KeyboardEvent): boolean =>
  !shiftKey && (metaKey || ctrlKey || !matchMedia('(pointer: coarse)').matches);

export function Composer({ session }: { session: SessionView }) {
  const text = useComposerText();
  const { token } = session;
  const draft = useDraft(token);
  const slash = useSlashMenu(session, draft.text);
  const box = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const asking = session.attention?.kind === 'question';
  const answering = useUnseen(({ show }) => asking && !show);
  const ended = session.status === 'ended';
  const empty = !draft.text.trim() && draft.images.length === 0;

  const write = (value: string): void => {
    changeDraft(token, { text: value });
    if (value) noteTyping(token);
    else stopTyping(token);
  };
  const submit = (steer: boolean): void => {
    if (empty || ended) return;
    send({ ...draft, token, steer, question: answering ? session.attention?.id : null });
    changeDraft(token, EMPTY_DRAFT);
    box.current?.focus();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE) return;
    if (slash.handleKey(event)) event.preventDefault();
    else if (event.key === 'Enter' && sends(event)) {
      event.preventDefault();
      // Held down, the Enter that picked a template would go on to send it.
      if (!event.repeat) submit(event.metaKey || event.ctrlKey);
    }
  };
  const onPaste = ({ clipboardData, nativeEvent }: ClipboardEvent): void => {
    // Office programs put a picture of the copied text beside the text itself.
    if (clipboardData.files.length === 0 || clipboardData.types.includes('text/rtf')) return;
    if (!clipboardData.types.includes('text/plain')) nativeEvent.preventDefault();
    attachImages(token, [...clipboardData.files]);
  };
  const removeImage = (id: string): void => {
    changeDraft(token, { images: draft.images.filter((other) => other !== id) });
    forgetImages([id]);
  };
  const showTemplates = (): void => {
    write('/');
    box.current?.focus();
  };

  // An ended chat keeps the box only to give back what was written in it.
  if (ended && empty) return null;
  return (
    <>
      <div className="cluster quick-actions">
        {SHORTCUTS.map((shortcut) => (
          <Button
            key={shortcut}
            small
            icon={shortcut === 'develop' ? Play : undefined}
            disabled={asking || ended}
            title={asking ? text.answerFirst : text.shortcutHints[shortcut]}
            onClick={() => act(askContinue, { token, shortcut })}
          >
            {text.shortcuts[shortcut]}
          </Button>
        ))}
      </div>
      <div className="composer">
        {slash.menu}
        {draft.images.length > 0 && (
          <div className="cluster draft-images">
            {draft.images.map((id) => (
              <DraftImage key={id} id={id} onRemove={() => removeImage(id)} />
            ))}
          </div>
        )}
        <textarea
          ref={box}
          id={REPLY_ID}
          rows={2}
          aria-label={text.reply}
          placeholder={answering ? text.answerPlaceholder : text.placeholder}
          value={draft.text}
          onChange={({ target }) => write(target.value)}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
          {...slash.boxProps}
        />
        <div className="composer-foot">
          <IconButton small icon={ImagePlus} label={text.attach} onClick={() => picker.current?.click()} />
          <IconButton
            small
            icon={SquareSlash}
            label={text.templates}
            disabled={!!draft.text}
            onClick={showTemplates}
          />
          <small className="truncate">{text.keys(MOD_KEY)}</small>
          <Button small className="touch-only" disabled={empty || ended} onClick={() => submit(true)}>
            {text.steer}
          </Button>
          <Button
            small
            variant="primary"
            icon={ArrowUp}
            disabled={empty || ended}
            onClick={(event) => submit(event.metaKey || event.ctrlKey)}
          >
            {text.send}
          </Button>
        </div>
        <input
          ref={picker}
          type="file"
          accept="image/*"
          multiple
          hidden
          onChange={({ target }) => {
            attachImages(token, [...(target.files ?? [])]);
            target.value = '';
          }}
        />
      </div>
      {slash.dialog}
    </>
  );
}
