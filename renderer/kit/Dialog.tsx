import { X } from 'lucide-react';
import { type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { Button, IconButton } from './Button.tsx';
import { useKitText } from './strings.ts';

interface DialogProps {
  title: string;
  onClose(): void;
  /** The main button. It also makes Enter in a field submit, and adds Cancel. */
  submit?: { label: string; run(form: FormData): void; danger?: boolean; disabled?: boolean };
  wide?: boolean;
  children: ReactNode;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, onClose, submit, wide, children }: DialogProps) {
  const text = useKitText();
  const titleId = useId();
  const element = useRef<HTMLDialogElement>(null);
  const [opener] = useState(currentOpener);
  useEffect(() => {
    element.current?.showModal();
    return () => {
      // Unless a quick shortcut has already put it somewhere.
      if (document.activeElement === document.body) opener?.focus();
    };
  }, [opener]);

  return (
    <dialog
      ref={element}
      className={`dialog floating ${wide ? 'wide' : ''}`}
      aria-labelledby={titleId}
      onClose={onClose}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          submit?.run(new FormData(event.currentTarget));
        }}
      >
        <h2 id={titleId}>{title}</h2>
        <div className="dialog-body stack">{children}</div>
        {submit && (
          <div className="dialog-actions">
            <Button onClick={onClose}>{text.cancel}</Button>
            <Button type="submit" variant={submit.danger ? 'danger' : 'primary'} disabled={submit.disabled}>
              {submit.label}
            </Button>
          </div>
        )}
        <IconButton className="dialog-close" icon={X} label={text.close} onClick={onClose} />
      </form>
    </dialog>
  );
}

/** Where the focus goes back to. A menu is gone by then, so its button stands in for it. */
function currentOpener(): HTMLElement | null {
  const focused = document.activeElement as HTMLElement | null;
  const menuButtonId = focused?.closest('[role=menu]')?.getAttribute('aria-labelledby');
  return menuButtonId ? document.getElementById(menuButtonId) : focused;
}
