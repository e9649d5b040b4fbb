import './terminals.css';
import { Plus, SquareTerminal } from 'lucide-react';
import { useState } from 'react';
import { Button, IconButton } from '../../../renderer/kit/Button.tsx';
import { CopyLine } from '../../../renderer/kit/Copy.tsx';
import { Empty, Pill } from '../../../renderer/kit/display.tsx';
import { Loaded } from '../../../renderer/kit/Loaded.tsx';
import { useHub } from '../../../renderer/live/store.ts';
import { useRoute } from '../../../renderer/live/use-route.ts';
import { listTerminals, TERMINALS_TOPIC, type TerminalView } from '../core/api.ts';
import { NewTerminalDialog } from './NewTerminalDialog.tsx';
import { useTerminalsText } from './strings.ts';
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
            {terminals.map((terminal) => (
              <TerminalRow
                key={terminal.name}
                terminal={terminal}
                current={terminal === shown}
                onChoose={setChosen}
              />
            ))}
          </nav>
          {/* Shown afresh after the dialog, which would otherwise keep the focus from it. */}
          <TerminalPane key={`${shown.pid} ${chosen}`} terminal={shown} />
        </>
      ) : (
        <Loaded from={reading}>{() => none}</Loaded>
      )}
      {creating && <NewTerminalDialog onCreated={onCreated} onClose={() => setCreating(false)} />}
    </div>
  );
}

interface RowProps {
  terminal: TerminalView;
  current: boolean;
  onChoose(name: string): void;
}

function TerminalRow({ terminal: { name, cwd, token }, current, onChoose }: RowProps) {
  const text = useTerminalsText();
  const session = useHub((live) => live.sessions.get(token ?? ''));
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
