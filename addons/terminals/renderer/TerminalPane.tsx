import { Trash2 } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { IconButton } from '../../../renderer/kit/Button.tsx';
import { Dialog } from '../../../renderer/kit/Dialog.tsx';
import { Pill } from '../../../renderer/kit/display.tsx';
import { act } from '../../../renderer/kit/toast.tsx';
import { closeTerminal, type TerminalView } from '../core/api.ts';
import { showLive } from './live-screen.ts';
import { useTerminalsText } from './strings.ts';

interface TerminalPaneProps {
  terminal: TerminalView;
  /** Set if the person chose this one, and new each time they do. Only then does it take the keys. */
  choice?: object;
  onFocus(): void;
}

export function TerminalPane({
  terminal: { name, shell, cwd, backend },
  choice,
  onFocus,
}: TerminalPaneProps) {
  const text = useTerminalsText();
  const element = useRef<HTMLDivElement>(null);
  const [connected, setConnected] = useState(true);
  const [closing, setClosing] = useState(false);
  useEffect(() => (element.current ? showLive(element.current, name, setConnected) : undefined), [name]);
  const label = text.input(name);
  useEffect(() => element.current?.querySelector('textarea')?.setAttribute('aria-label', label), [label]);
  useEffect(() => {
    // On a touch screen that would raise the keyboard over what they came to read.
    if (choice && !matchMedia('(pointer: coarse)').matches)
      element.current?.querySelector('textarea')?.focus();
  }, [choice]);

  return (
    <section className="terminal-pane glass" aria-label={name}>
      <div className="spread">
        <div className="terminal-title">
          <h3>{name}</h3>
          <small>{`${shell} · ${cwd}`}</small>
        </div>
        <div className="cluster">
          {!connected && <Pill tone="red">{text.reconnecting}</Pill>}
          <Pill tone={backend === 'tmux' ? 'green' : 'amber'}>{text.backend[backend]}</Pill>
          <IconButton icon={Trash2} label={text.close} onClick={() => setClosing(true)} />
        </div>
      </div>
      <div className="terminal-frame">
        <div ref={element} onFocusCapture={onFocus} />
      </div>
      {closing && (
        <Dialog
          title={text.closeTitle(name)}
          onClose={() => setClosing(false)}
          submit={{ label: text.close, danger: true, run: () => void act(closeTerminal, { name }) }}
        >
          <p className="muted">{text.closeBody}</p>
        </Dialog>
      )}
    </section>
  );
}
