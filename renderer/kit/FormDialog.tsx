import { type ReactNode, useState } from 'react';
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
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string>();
  const run = (form: FormData): void => {
    setBusy(true);
    setFailure(undefined);
    save(new FormValues(form))
      .catch((error: unknown) => setFailure(describeError(error)))
      .finally(() => setBusy(false));
  };
  return (
    <Dialog {...dialog} submit={{ label: busy ? busyLabel : label, run, disabled: busy || disabled }}>
      {children}
      {failure && (
        <p ref={scrollTo} className="tone-text" data-tone="red" role="alert">
          {failure}
        </p>
      )}
    </Dialog>
  );
}

function scrollTo(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}
