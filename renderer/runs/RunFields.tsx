import { RUN_AGENTS, type RunSpecInput } from '../../core/runs/run.ts';
import type { Typed } from '../kit/FormDialog.tsx';
import { Choice, Folded, Lines, optionsOf } from '../kit/fields.tsx';
import { Field } from '../kit/inputs.tsx';
import { useKitText } from '../kit/strings.ts';
import { useRunFormText } from './form-strings.ts';

export function RunFields({ spec = {}, mustVerify }: { spec?: Partial<RunSpecInput>; mustVerify?: boolean }) {
  const text = useRunFormText();
  const { commas } = useKitText();
  const agents = RUN_AGENTS.map((value) => ({ value, label: value }));
  return (
    <>
      <Choice name="agent" label={text.agent} options={agents} initial={spec.agent ?? 'claude'} />
      <Field name="folder" label={text.folder} defaultValue={spec.folder} required spellCheck={false} />
      <Field
        name="setup"
        label={text.setup}
        defaultValue={spec.setup}
        placeholder="npm ci"
        spellCheck={false}
      />
      <Lines
        name="verify"
        label={text.verify}
        defaultValue={spec.verify?.join('\n')}
        placeholder="npm test"
        required={mustVerify}
        spellCheck={false}
      />
      <Folded title={text.grants}>
        <Choice
          name="permission"
          label={text.permission}
          options={optionsOf(text.permissions)}
          initial={spec.permission ?? 'edit'}
        />
        <Field name="model" label={text.model} defaultValue={spec.model} spellCheck={false} />
        <Field
          name="env"
          label={text.env}
          hint={commas}
          defaultValue={spec.env?.join(', ')}
          spellCheck={false}
        />
        <Field
          name="resources"
          label={text.resources}
          hint={commas}
          defaultValue={spec.resources?.join(', ')}
        />
        <Field
          name="maxRounds"
          label={text.maxRounds}
          type="number"
          min={1}
          defaultValue={spec.maxRounds ?? 20}
        />
      </Folded>
    </>
  );
}

/** What the form does not show is kept from `before`. The hub checks the values. */
export function readRun(typed: Typed, before?: Partial<RunSpecInput>): RunSpecInput {
  return {
    ...before,
    agent: typed.text('agent') as RunSpecInput['agent'],
    permission: typed.text('permission') as RunSpecInput['permission'],
    folder: typed.text('folder') ?? '',
    setup: typed.text('setup'),
    model: typed.text('model'),
    verify: typed.lines('verify'),
    env: typed.list('env'),
    resources: typed.list('resources'),
    maxRounds: Number(typed.text('maxRounds')) || undefined,
  };
}
