import { createPlan } from '../../core/api/sessions.ts';
import { openSession } from '../app/navigation.ts';
import { FormDialog, type FormValues } from '../kit/Dialog.tsx';
import { Field } from '../kit/inputs.tsx';
import { call } from '../live/api.ts';
import { usePlansText } from './strings.ts';

/** The new plan opens at once, and shows the line that brings an agent into it. */
export function NewPlanDialog({ onClose }: { onClose(): void }) {
  const text = usePlansText();
  const save = async (values: FormValues): Promise<void> => {
    const { session } = await call(createPlan, {
      title: values.text('title') ?? '',
      planLabel: values.text('planLabel'),
      workspace: values.text('workspace'),
      token: values.text('token'),
    });
    openSession(session.token);
    onClose();
  };
  return (
    <FormDialog title={text.newPlan} label={text.create} save={save} onClose={onClose}>
      <Field name="title" label={text.title} required maxLength={200} />
      <Field name="planLabel" label={text.planLabel} maxLength={200} />
      <Field name="workspace" label={text.workspace} spellCheck={false} />
      <Field
        name="token"
        label={text.oldToken}
        hint={text.oldTokenHint}
        placeholder="ct_"
        spellCheck={false}
      />
    </FormDialog>
  );
}
