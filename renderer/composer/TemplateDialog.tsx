import { useState } from 'react';
import { changeSettings } from '../../core/api/hub.ts';
import type { Settings } from '../../core/settings.ts';
import { Dialog } from '../kit/Dialog.tsx';
import { Field, Lines } from '../kit/inputs.tsx';
import { useKitText } from '../kit/strings.ts';
import { act } from '../kit/toast.tsx';
import { useHub } from '../live/store.ts';
import { useComposerText } from './strings.ts';

export type Template = Settings['templates'][number];

/** Saves a template. It edits `template`, if that is one of the saved ones. */
export function TemplateDialog({ template, onClose }: { template: Template; onClose(): void }) {
  const text = useComposerText();
  const templates = useHub((state) => state.settings.templates);
  const [edited, setEdited] = useState(template);
  const index = templates.findIndex(({ name, text }) => name === template.name && text === template.text);
  // The slash is how it is called up, and no part of its name.
  const saved = { ...edited, name: edited.name.replace(/^[\s/]+/, '').trim() };
  const taken = templates.some(({ name }, other) => other !== index && name === saved.name);
  const run = async (): Promise<void> => {
    const changed = index < 0 ? [...templates, saved] : templates.with(index, saved);
    if (await act(changeSettings, { templates: changed })) onClose();
  };
  return (
    <Dialog
      title={text.template}
      onClose={onClose}
      submit={{ label: useKitText().save, run, disabled: taken }}
    >
      <Field
        name="name"
        label={text.templateName}
        hint={taken ? text.nameTaken : text.templateHint}
        required
        maxLength={60}
        value={edited.name}
        onChange={({ target }) => setEdited({ ...edited, name: target.value })}
      />
      <Lines
        name="text"
        label={text.templateText}
        rows={5}
        required
        value={edited.text}
        onChange={({ target }) => setEdited({ ...edited, text: target.value })}
      />
    </Dialog>
  );
}

export function TemplateCommand({ argument, onClose }: { argument: string; onClose(): void }) {
  return <TemplateDialog template={{ name: '', text: argument }} onClose={onClose} />;
}
