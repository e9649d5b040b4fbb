import './goals.css';
import { Plus, ShieldAlert, X } from 'lucide-react';
import { type ComponentProps, useState } from 'react';
import { type Suggestion, setGoal, suggestGoal } from '../../core/api/goals.ts';
import type { SessionView } from '../../core/api/views.ts';
import { DEFAULT_MAX_RETRIES, DEFAULT_TIMEOUT_MS, type Floor, type GoalSpec } from '../../core/goals/goal.ts';
import { visibleCommand, visibleText } from '../../core/text/visible.ts';
import { Button, IconButton } from '../kit/Button.tsx';
import { Dialog, FormDialog, type FormValues } from '../kit/Dialog.tsx';
import { Callout } from '../kit/display.tsx';
import { MINUTE_MS } from '../kit/format.ts';
import { Field, Lines, Switch } from '../kit/inputs.tsx';
import { QueryView } from '../kit/loading.tsx';
import { call } from '../live/api.ts';
import { useRoute } from '../live/queries.ts';
import { useGoalText } from './strings.ts';

interface GoalDialogProps {
  session: SessionView;
  /** What to start from. The project's suggestions fill the rest. */
  draft?: Partial<GoalSpec>;
  onClose(): void;
}

export function GoalCommand({ argument, ...props }: Omit<GoalDialogProps, 'draft'> & { argument: string }) {
  return <GoalDialog {...props} draft={{ text: argument }} />;
}

export function GoalDialog({ session, draft = {}, onClose }: GoalDialogProps) {
  const text = useGoalText();
  // As they were when the dialog opened: the agent can change both, and what is approved must be what was read.
  const [{ token, workspace }] = useState(session);
  const [start] = useState(draft);
  const [protects, setProtects] = useState(start.protect?.length !== 0);
  const suggested = useRoute(suggestGoal, { token });
  if (!workspace) {
    return (
      <Dialog title={text.set} onClose={onClose}>
        <p>{text.noWorkspace}</p>
      </Dialog>
    );
  }

  const save = async (values: FormValues): Promise<void> => {
    const added = values.lines('protect');
    await call(setGoal, {
      token,
      workspace,
      text: values.text('text') ?? '',
      verify: values
        .lines('verify')
        .map((command) => start.verify?.find((each) => visibleCommand(each.command) === command) ?? command),
      protect: protects && added.length === 0 ? undefined : added,
      allow: values.lines('allow'),
      floors: floorsIn(values.form),
      timeoutMs: Math.round(Number(values.text('minutes')) * MINUTE_MS),
      maxRetries: Number(values.text('maxRetries')),
    });
    onClose();
  };
  return (
    <FormDialog
      wide
      title={text.set}
      label={text.approve}
      busyLabel={text.starting}
      disabled={!suggested.data}
      save={save}
      onClose={onClose}
    >
      <Callout tone="amber" icon={ShieldAlert} title={text.runsAsYou}>
        <span className="wrap">{text.runsIn(visibleCommand(workspace))}</span>
      </Callout>
      <Field
        name="text"
        label={text.text}
        required
        maxLength={2000}
        defaultValue={start.text && visibleText(start.text)}
      />
      <QueryView from={suggested}>
        {({ suggestion }) => <Terms {...{ start, suggestion, protects, setProtects }} />}
      </QueryView>
    </FormDialog>
  );
}

interface TermsProps {
  start: Partial<GoalSpec>;
  suggestion: Suggestion;
  protects: boolean;
  setProtects(protects: boolean): void;
}

function Terms({ start, suggestion, protects, setProtects }: TermsProps) {
  const text = useGoalText();
  const verify = start.verify?.map(({ command }) => command) ?? suggestion.verify;
  // The suggested floors read the suggested command's output.
  const floors = start.floors ?? (verify.join() === suggestion.verify.join() ? suggestion.floors : []);
  const minutes = (start.timeoutMs ?? DEFAULT_TIMEOUT_MS) / MINUTE_MS;
  return (
    <>
      <CodeLines
        name="verify"
        required
        label={text.verify}
        hint={text.verifyHint}
        values={verify.map(visibleCommand)}
      />
      <div className="field">
        <Switch label={text.protectTests} checked={protects} onChange={setProtects} />
        <small>{text.protectTestsHint}</small>
      </div>
      <div className="pair">
        <CodeLines
          disabled={!protects}
          name="protect"
          label={text.protect}
          hint={text.protectHint}
          values={start.protect ?? []}
        />
        <CodeLines name="allow" label={text.allow} hint={text.allowHint} values={start.allow ?? []} />
      </div>
      <FloorsEditor initial={floors} />
      <div className="pair">
        <Field
          name="minutes"
          type="number"
          min={0.001}
          step="any"
          required
          label={text.minutes}
          defaultValue={minutes}
        />
        <Field
          name="maxRetries"
          type="number"
          min={1}
          required
          label={text.maxRetries}
          defaultValue={start.maxRetries ?? DEFAULT_MAX_RETRIES}
        />
      </div>
    </>
  );
}

function CodeLines({ values, ...box }: ComponentProps<typeof Lines> & { values: string[] }) {
  const value = visibleText(values.join('\n'));
  // Tall enough for all of it, so that no part of a proposed command is out of sight.
  const rows = value.split('\n').reduce((count, line) => count + Math.ceil((line.length + 1) / 50), 0);
  return <Lines className="mono" spellCheck={false} rows={rows} defaultValue={value} {...box} />;
}

/** The floors that a form holds. */
function floorsIn(form: FormData): Floor[] {
  const column = (name: string, place: number): string => String(form.getAll(name)[place] ?? '');
  return form.getAll('floorName').map((name, place) => ({
    name: String(name),
    pattern: column('floorPattern', place),
    command: column('floorCommand', place) || undefined,
    min: column('floorMin', place) === '' ? undefined : Number(column('floorMin', place)),
  }));
}

function FloorsEditor({ initial }: { initial: Floor[] }) {
  const text = useGoalText();
  const [rows, setRows] = useState(() => initial.map((floor, key) => ({ ...floor, key })));
  const add = (): void => setRows([...rows, { name: '', pattern: '', key: (rows.at(-1)?.key ?? 0) + 1 }]);
  return (
    <fieldset className="field floors">
      <legend>{text.floors}</legend>
      {rows.map(({ key, name, pattern, command, min }) => (
        <div key={key} className="floor">
          <input
            className="input"
            name="floorName"
            required
            aria-label={text.floorName}
            placeholder={text.floorName}
            defaultValue={name}
          />
          <input
            className="input mono"
            name="floorPattern"
            required
            spellCheck={false}
            aria-label={text.floorPattern}
            placeholder="(\d+) passed"
            title={command}
            defaultValue={pattern}
          />
          <input
            className="input"
            name="floorMin"
            type="number"
            step="any"
            aria-label={text.floorMin}
            placeholder={text.asNow}
            defaultValue={min}
          />
          <input type="hidden" name="floorCommand" defaultValue={command} />
          <IconButton
            small
            icon={X}
            label={text.removeFloor}
            onClick={() => setRows(rows.filter((row) => row.key !== key))}
          />
        </div>
      ))}
      <div className="spread">
        <small>{rows.length > 0 && text.floorsHint}</small>
        <Button small icon={Plus} onClick={add}>
          {text.addFloor}
        </Button>
      </div>
    </fieldset>
  );
}
