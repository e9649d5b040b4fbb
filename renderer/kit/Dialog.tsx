import { useMutation } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { type ReactNode, useEffect, useId, useMemo, useRef, useState } from 'react';
import { Button, IconButton } from './Button.tsx';
import { scrollTo } from './display.tsx';
import { rememberPlace } from './focus.ts';
import { useKitText } from './strings.ts';
import { describeError } from './toast.tsx';

interface DialogProps {
  title: string;
  onClose(): void;
  /** The main button. It also makes Enter in a field submit, and adds Cancel. */
  submit?: { label: string; run(form: FormData): unknown; danger?: boolean; disabled?: boolean };
  wide?: boolean;
  children: ReactNode;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, onClose, submit, wide, children }: DialogProps) {
  const text = useKitText();
  const titleId = useId();
  const element = useRef<HTMLDialogElement>(null);
  const isRunning = useRef(false);
  const [refocus] = useState(() => rememberPlace(currentOpener()));
  useEffect(() => {
    element.current?.showModal();
    return refocus;
  }, [refocus]);

  return (
    <dialog
      ref={element}
      className={`dialog floating ${wide ? 'wide' : ''}`}
      aria-labelledby={titleId}
      onClose={onClose}
    >
      <form
        onSubmit={async (event) => {
          event.preventDefault();
          event.stopPropagation();
          if (!isFilledIn(event.currentTarget)) return;
          // A second Enter would do it again, for as long as the first is on its way.
          if (isRunning.current) return;
          isRunning.current = true;
          try {
            await submit?.run(new FormData(event.currentTarget));
          } finally {
            isRunning.current = false;
          }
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

/** Spaces alone pass for a value with the browser, but a form is read without them. */
function isFilledIn(form: HTMLFormElement): boolean {
  for (const box of form.querySelectorAll<HTMLInputElement>(':required'))
    if (!box.value.trim()) box.value = '';
  return form.reportValidity();
}

/** Where the focus goes back to. A menu is gone by then, so its button stands in for it. */
function currentOpener(): HTMLElement | null {
  const focused = document.activeElement as HTMLElement | null;
  const menuButtonId = focused?.closest('[role=menu]')?.getAttribute('aria-labelledby');
  return menuButtonId ? document.getElementById(menuButtonId) : focused;
}

/** What a person typed, by the name of its field. An empty field is one that was not given. */
function readForm(form: FormData) {
  const text = (name: string): string | undefined => String(form.get(name) ?? '').trim() || undefined;
  const list = (name: string, separator = /[,，]/): string[] => {
    const items = (text(name) ?? '').split(separator);
    return items.map((item) => item.trim()).filter(Boolean);
  };
  return { form, text, list, lines: (name: string): string[] => list(name, /\n/) };
}

export type FormValues = ReturnType<typeof readForm>;

interface FormDialogProps extends Omit<DialogProps, 'submit'> {
  /** Of the main button, if it is not Save. */
  label?: string;
  busyLabel?: string;
  /** Whatever it throws is shown, and the form stays as it was typed. */
  save(values: FormValues): Promise<void>;
  disabled?: boolean;
}

export function FormDialog({ label, busyLabel, save, disabled, children, ...dialog }: FormDialogProps) {
  const text = useKitText();
  const { mutate, isPending, error } = useMutation({ mutationFn: (form: FormData) => save(readForm(form)) });
  // Worded once, since the field whose label it names may be gone by the next render.
  const refusal = useMemo(() => error && describeError(error), [error]);
  const caption = (isPending && busyLabel) || label || text.save;
  return (
    <Dialog {...dialog} submit={{ label: caption, run: mutate, disabled: isPending || disabled }}>
      {children}
      {error && (
        <p ref={scrollTo} className="tone-text" data-tone="red" role="alert">
          {refusal}
        </p>
      )}
    </Dialog>
  );
}
