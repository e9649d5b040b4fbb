import { useId } from 'react';
import { listFolders } from '../../core/api/panel.ts';
import { networkOf, RUN_AGENTS, type RunSpecInput } from '../../core/runs/run.ts';
import type { FormValues } from '../kit/Dialog.tsx';
import { Choice, Collapsible, Field, Lines, optionsOf } from '../kit/inputs.tsx';
import { useKitText } from '../kit/strings.ts';
import { call } from '../live/api.ts';
import { allSessions } from '../live/store.ts';
import { useRunText } from './strings.ts';

const WORKTREE = /-r_[0-9a-f]{8}\b/;

export function RunFields({ spec = {}, mustVerify }: { spec?: Partial<RunSpecInput>; mustVerify?: boolean }) {
  const text = useRunText();
  const { commas } = useKitText();
  const projects = useId();
  // A run's own folder is a worktree, and no project.
  const folders = [
    ...new Set(
      allSessions().flatMap(({ workspace }) => (workspace && !WORKTREE.test(workspace) ? workspace : [])),
    ),
  ];
  const agents = RUN_AGENTS.map((value) => ({ value, label: value }));
  return (
    <>
      <Choice name="agent" label={text.agent} options={agents} initial={spec.agent ?? 'claude'} />
      <Field
        name="folder"
        label={text.folder}
        defaultValue={spec.folder}
        list={projects}
        required
        spellCheck={false}
      />
      <datalist id={projects}>
        {folders.map((folder) => (
          <option key={folder} value={folder} />
        ))}
      </datalist>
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
        hint={text.verifyHint}
        defaultValue={spec.verify?.join('\n')}
        placeholder="npm test"
        required={mustVerify}
        spellCheck={false}
      />
      <Collapsible title={text.grants}>
        <Choice
          name="permission"
          label={text.permission}
          options={optionsOf(text.permissions)}
          initial={spec.permission ?? 'edit'}
        />
        <Field
          name="network"
          label={text.network}
          hint={text.networkHint}
          defaultValue={spec.network && (spec.network.join(', ') || 'none')}
          spellCheck={false}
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
          label={text.ownResources}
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
      </Collapsible>
    </>
  );
}

/** What the form does not show is kept from `before`. The hub checks the values. */
export async function readRun(values: FormValues, before?: Partial<RunSpecInput>): Promise<RunSpecInput> {
  const path = values.text('folder') ?? '';
  return {
    ...before,
    agent: values.text('agent') as RunSpecInput['agent'],
    permission: values.text('permission') as RunSpecInput['permission'],
    // Only the hub knows where `~` is.
    folder: /^["'~]/.test(path) ? (await call(listFolders, { path })).path : path,
    setup: values.text('setup'),
    model: values.text('model'),
    verify: values.lines('verify'),
    network: values.text('network') ? networkOf(values.list('network')) : undefined,
    env: values.list('env'),
    resources: values.list('resources'),
    maxRounds: Number(values.text('maxRounds')) || undefined,
  };
}
