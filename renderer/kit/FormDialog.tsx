import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Dialog } from './Dialog.tsx';
import { describeError } from './toast.tsx';

/** What a person typed, by the name of its field. An empty field is one that was not given. */
export class FormValues {
  readonly form: FormData;

  constructor(form: FormData) {
    this.form = form;
  }

  text(name: string): string | undefined {
    return String(this.form.get(name) ?? '').trim() || undefined;
  }

  list(name: string, separator = /[,，]/): string[] {
    const items = (this.text(name) ?? '').split(separator);
    return items.map((item) => item.trim()).filter(Boolean);
  }

  lines(name: string): string[] {
    return this.list(name, /\n/);
  }
}

interface FormDialogProps {
  title: string;
  label: string;
  busyLabel?: string;
  /** Whatever it throws is shown, and the form stays as it was typed. */
  save(values: FormValues): Promise<void>;
  disabled?: boolean;
  wide?: boolean;
  onClose(): void;
  children: ReactNode;
}

export function FormDialog({
  label,
  busyLabel = label,
  save,
  disabled,
  children,
  ...dialog
}: FormDialogProps) {
  const { mutate, isPending, error } = useMutation({
    mutationFn: (form: FormData) => save(new FormValues(form)),
  });
  return (
    <Dialog
      {...dialog}
      submit={{ label: isPending ? busyLabel : label, run: mutate, disabled: isPending || disabled }}
    >
      {children}
      {error && (
        <p ref={scrollTo} className="tone-text" data-tone="red" role="alert">
          {describeError(error)}
        </p>
      )}
    </Dialog>
  );
}

function scrollTo(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}
