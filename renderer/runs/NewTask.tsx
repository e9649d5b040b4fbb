import './runs.css';
import { Plus } from 'lucide-react';
import { useState } from 'react';
import { queueTasks } from '../../core/api/runs.ts';
import type { RunSpecInput } from '../../core/runs/run.ts';
import { splitTasks, titleOf } from '../../core/runs/tasks.ts';
import { openSession } from '../app/navigation.ts';
import { Button } from '../kit/Button.tsx';
import { FormDialog, type FormValues } from '../kit/Dialog.tsx';
import { Lines, optionsOf, Segmented } from '../kit/inputs.tsx';
import { call } from '../live/api.ts';
import { stored } from '../live/stored.ts';
import { RunFields, readRun } from './RunFields.tsx';
import { useRunText } from './strings.ts';

type Way = 'parallel' | 'inOrder' | 'one';

const lastChoices = stored<{ spec: RunSpecInput; way: Way }>('new-task');
/** So that Esc loses no long text. */
const draft = stored<string>('new-task-draft');

export function NewTaskButton({ className }: { className: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button small className={className} icon={Plus} onClick={() => setOpen(true)}>
        {useRunText().newTask}
      </Button>
      {isOpen && <NewTaskDialog onClose={() => setOpen(false)} />}
    </>
  );
}

export function NewTaskDialog({ onClose }: { onClose(): void }) {
  const text = useRunText();
  const [last] = useState(lastChoices.read);
  const [typed, setTyped] = useState(draft.read() ?? '');
  const [way, setWay] = useState(last?.way ?? 'parallel');
  const parts = splitTasks(typed);
  const prompts = way === 'one' || parts.length === 0 ? [typed.trim()] : parts;
  const isSplit = typed.trim().includes('\n');

  function type(value: string): void {
    setTyped(value);
    draft.write(value || undefined);
  }
  async function start(values: FormValues): Promise<void> {
    const spec = await readRun(values);
    const { runs } = await call(queueTasks, { ...spec, prompts, inOrder: way === 'inOrder' });
    lastChoices.write({ spec, way });
    draft.write(undefined);
    onClose();
    if (runs[0]) openSession(runs[0].token);
  }
  return (
    <FormDialog title={text.newTask} label={text.startTasks(prompts.length)} save={start} onClose={onClose}>
      <Lines
        label={text.task}
        hint={text.taskHint}
        rows={4}
        required
        value={typed}
        onChange={({ target }) => type(target.value)}
      />
      {isSplit && (
        <div className="field">
          <Segmented<Way>
            label={text.howToRun}
            value={way}
            options={optionsOf(text.ways)}
            onChange={setWay}
          />
          <small>{text.wayHints[way]}</small>
          {way !== 'one' && (
            <ol className="task-split" aria-label={text.tasks}>
              {prompts.map((prompt, at) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: two tasks may read the same
                <li key={at} title={prompt}>
                  {titleOf(prompt)}
                </li>
              ))}
            </ol>
          )}
        </div>
      )}
      <RunFields spec={last?.spec} />
    </FormDialog>
  );
}
