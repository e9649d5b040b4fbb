import { useState } from 'react';
import { Dialog } from '../../../renderer/kit/Dialog.tsx';
import { Field } from '../../../renderer/kit/inputs.tsx';
import { act } from '../../../renderer/kit/toast.tsx';
import { useRoute } from '../../../renderer/live/use-route.ts';
import { createTerminal, terminalBackend } from '../core/api.ts';
import { useTerminalsText } from './strings.ts';

export function NewTerminalDialog({
  onCreated,
  onClose,
}: {
  onCreated(name: string): void;
  onClose(): void;
}) {
  const text = useTerminalsText();
  const note = useRoute(terminalBackend, {}).data?.note;
  const [busy, setBusy] = useState(false);
  const run = async (form: FormData): Promise<void> => {
    const [name = '', cwd, shell] = ['name', 'cwd', 'shell'].map(
      (field) => String(form.get(field)).trim() || undefined,
    );
    setBusy(true);
    if (await act(createTerminal, { name, cwd, shell })) onCreated(name);
    else setBusy(false);
  };
  return (
    <Dialog title={text.newTerminal} onClose={onClose} submit={{ label: text.create, run, disabled: busy }}>
      <Field name="name" label={text.name} hint={text.nameHint} required maxLength={64} spellCheck={false} />
      <Field name="cwd" label={text.folder} hint={text.folderHint} spellCheck={false} />
      <Field name="shell" label={text.shell} hint={text.shellHint} spellCheck={false} />
      {note && <p className="muted">{note}</p>}
    </Dialog>
  );
}
