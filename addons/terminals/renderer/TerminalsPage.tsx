import { useState } from 'react';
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
import { TerminalPane } from './TerminalPane.tsx';

export default function TerminalsPage() {
  const text = useTerminalsText();
  const reading = useRoute(listTerminals, {}, { topic: TERMINALS_TOPIC });
  const [chosen, setChosen] = useState<string>();
  const [creating, setCreating] = useState(false);
  const terminals = reading.data?.terminals ?? [];
  const shown = terminals.find(({ name }) => name === chosen) ?? terminals[0];
  const onCreated = (name: string): void => {
    setCreating(false);
    setChosen(name);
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
              <TerminalRow key={each.name} {...each} current={each === shown} onChoose={setChosen} />
            ))}
          </nav>
          {/* Shown afresh after the dialog, which would otherwise keep the focus from it. */}
          <TerminalPane key={`${shown.pid} ${chosen}`} terminal={shown} />
        </>
      ) : (
        <QueryView from={reading}>{() => none}</QueryView>
      )}
      {creating && <NewTerminalDialog onCreated={onCreated} onClose={() => setCreating(false)} />}
    </div>
  );
}

type RowProps = TerminalView & { current: boolean; onChoose(name: string): void };

function TerminalRow({ name, cwd, token, current, onChoose }: RowProps) {
  const text = useTerminalsText();
  const session = useHub((state) => state.sessions.get(token ?? ''));
  return (
    <button type="button" className="terminal-row" aria-current={current} onClick={() => onChoose(name)}>
      <span className="spread">
        <strong>{name}</strong>
        {session?.status === 'ended' && <Pill tone="grey">{text.sessionEnded}</Pill>}
      </span>
      <small>{session ? text.openedBy(session.title) : cwd}</small>
    </button>
  );
}

function NewTerminalDialog({ onCreated, onClose }: { onCreated(name: string): void; onClose(): void }) {
  const text = useTerminalsText();
  const note = useRoute(terminalBackend, {}).data?.note;
  const save = async (values: FormValues): Promise<void> => {
    const name = values.text('name') ?? '';
    await call(createTerminal, { name, cwd: values.text('cwd'), shell: values.text('shell') });
    onCreated(name);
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
