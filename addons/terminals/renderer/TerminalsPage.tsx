import { useState } from 'react';
import { flushSync } from 'react-dom';
import { FormDialog, type FormValues } from '../../../renderer/kit/Dialog.tsx';
import { Field } from '../../../renderer/kit/inputs.tsx';
import { call } from '../../../renderer/live/api.ts';
import { useRoute } from '../../../renderer/live/queries.ts';
import {
  createTerminal,
  listTerminals,
  TERMINALS_TOPIC,
  type TerminalView,
  terminalBackend,
} from '../core/api.ts';
import { useTerminalsText } from './strings.ts';
import './terminals.css';
import { Plus, SquareTerminal } from 'lucide-react';
import { Button, IconButton } from '../../../renderer/kit/Button.tsx';
import { CopyLine } from '../../../renderer/kit/Copy.tsx';
import { Empty, Pill } from '../../../renderer/kit/display.tsx';
import { QueryView } from '../../../renderer/kit/loading.tsx';
import { useHub } from '../../../renderer/live/store.ts';
import { stored } from '../../../renderer/live/stored.ts';
import { TerminalPane } from './TerminalPane.tsx';

/** By its process, since an agent may open another of the same name. */
const storedChoice = stored<{ pid: number }>('terminal', sessionStorage);

export default function TerminalsPage() {
  const text = useTerminalsText();
  const reading = useRoute(listTerminals, {}, { topic: TERMINALS_TOPIC });
  const [choice, setChoice] = useState(storedChoice.read);
  const [creating, setCreating] = useState(false);
  const terminals = reading.data?.terminals ?? [];
  const chosen = terminals.find(({ pid }) => pid === choice?.pid);
  const shown = chosen ?? terminals[0];
  const choose = (pid: number): void => {
    storedChoice.write({ pid });
    setChoice({ pid });
  };
  // The dialog keeps the keys until the new terminal is there to take them.
  const onCreated = async (pid: number): Promise<void> => {
    await reading.refetch();
    flushSync(() => {
      setCreating(false);
      choose(pid);
    });
  };

  const none = (
    <div className="terminal-pane glass">
      <Empty icon={SquareTerminal} title={text.none}>
        <p>{text.noneBody}</p>
        <CopyLine value="pchat install --toolset terminal" />
        <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
          {text.newTerminal}
        </Button>
      </Empty>
    </div>
  );
  return (
    <div className="terminals">
      {shown ? (
        <>
          <nav className="terminal-list glass" aria-label={text.terminals}>
            <div className="spread">
              <h2>{text.terminals}</h2>
              <IconButton icon={Plus} label={text.newTerminal} onClick={() => setCreating(true)} />
            </div>
            {terminals.map((each) => (
              <TerminalRow key={each.name} {...each} current={each === shown} onChoose={choose} />
            ))}
          </nav>
          <TerminalPane
            key={shown.pid}
            terminal={shown}
            choice={chosen && choice}
            onFocus={() => chosen ?? choose(shown.pid)}
          />
        </>
      ) : (
        <QueryView from={reading}>{() => none}</QueryView>
      )}
      {creating && <NewTerminalDialog onCreated={onCreated} onClose={() => setCreating(false)} />}
    </div>
  );
}

type RowProps = TerminalView & { current: boolean; onChoose(pid: number): void };

function TerminalRow({ name, pid, cwd, token, current, onChoose }: RowProps) {
  const text = useTerminalsText();
  const session = useHub((state) => state.sessions.get(token ?? ''));
  return (
    <button type="button" className="terminal-row" aria-current={current} onClick={() => onChoose(pid)}>
      <span className="spread">
        <strong>{name}</strong>
        {session?.status === 'ended' && <Pill tone="grey">{text.sessionEnded}</Pill>}
      </span>
      <small>{session ? text.openedBy(session.title) : cwd}</small>
    </button>
  );
}

function NewTerminalDialog({
  onCreated,
  onClose,
}: {
  onCreated(pid: number): Promise<void>;
  onClose(): void;
}) {
  const text = useTerminalsText();
  const note = useRoute(terminalBackend, {}).data?.note;
  const save = async (values: FormValues): Promise<void> => {
    const name = values.text('name') ?? '';
    const { terminal } = await call(createTerminal, {
      name,
      cwd: values.text('cwd'),
      shell: values.text('shell'),
    });
    await onCreated(terminal.pid);
  };
  return (
    <FormDialog title={text.newTerminal} label={text.create} save={save} onClose={onClose}>
      <Field name="name" label={text.name} hint={text.nameHint} required maxLength={64} spellCheck={false} />
      <Field name="cwd" label={text.folder} hint={text.folderHint} spellCheck={false} />
      <Field name="shell" label={text.shell} hint={text.shellHint} spellCheck={false} />
      {note && <p className="muted">{note}</p>}
    </FormDialog>
  );
}
