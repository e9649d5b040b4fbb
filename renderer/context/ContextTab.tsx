import '../goals/goals.css';
import { Definitions, Fact, Pill, Section } from '../kit/display.tsx';
import './context.css';
import { useState } from 'react';
import {
  type ContextView,
  type Fault,
  listModes,
  readContext,
  type SentResult,
} from '../../core/api/context.ts';
import type { SessionView } from '../../core/api/views.ts';
import { LAYER_WORDS } from '../../core/context/wording.ts';
import { utf8Length } from '../../core/limits.ts';
import type { Checkpoint } from '../../core/session/session.ts';
import { joinParts } from '../../core/wording/results.ts';
import { Button } from '../kit/Button.tsx';
import { CopyButton } from '../kit/Copy.tsx';
import { dotted, formatTime } from '../kit/format.ts';
import { Select } from '../kit/inputs.tsx';
import { QueryView } from '../kit/loading.tsx';
import { useLanguage } from '../kit/text.ts';
import { useRoute } from '../live/queries.ts';
import { MoveDialog } from './move.tsx';
import { useContextText } from './strings.ts';

export default function ContextTab({ session }: { session: SessionView }) {
  const text = useContextText();
  const { token, stateSince } = session;
  const reading = useRoute(readContext, { token }, { version: stateSince });
  const modeFaults = useRoute(listModes, { token }).data?.faults ?? [];
  return (
    <QueryView from={reading}>
      {({ sent, checkpoint, playbooks, faults }) => (
        <>
          <Sent sent={sent} />
          <Background session={session} checkpoint={checkpoint} />
          <Playbooks playbooks={playbooks} />
          <Faults title={text.playbookFaults} faults={faults} />
          <Faults title={text.modeFaults} faults={modeFaults} />
        </>
      )}
    </QueryView>
  );
}

function Sent({ sent }: { sent: SentResult[] }) {
  const text = useContextText();
  const [chosen, setChosen] = useState('');
  const result = sent.find(({ id }) => id === chosen) ?? sent[0];
  const options = sent.map(({ id, at, parts }) => ({
    value: id,
    label: dotted(formatTime(at), parts.at(-1)?.text.slice(0, 24)),
  }));
  return (
    <Section
      title={text.sent}
      action={result && <CopyButton value={joinParts(result.parts)} label={text.copy} />}
    >
      {!result && <small>{text.nothingSent}</small>}
      {result && sent.length > 1 && (
        <div>
          <Select<string> label={text.which} value={result.id} options={options} onChange={setChosen} />
        </div>
      )}
      {result?.parts.map(({ kind, text: words }) => (
        <div key={kind} className="layer" data-kind={kind}>
          <Fact label={text.layers[kind]}>{text.bytes(utf8Length(words))}</Fact>
          <pre>{words}</pre>
        </div>
      ))}
    </Section>
  );
}

function Background({ session, checkpoint }: { session: SessionView; checkpoint: Checkpoint | null }) {
  const text = useContextText();
  const labels = LAYER_WORDS[useLanguage()].checkpoint;
  const [moving, setMoving] = useState(false);
  const names = Object.keys(labels) as (keyof Checkpoint)[];
  const rows = names.map((name): [string, string] => [labels[name], [checkpoint?.[name]].flat().join('\n')]);
  return (
    <Section title={text.checkpoint}>
      <Definitions className="terms checkpoint" rows={rows} />
      <small>{rows.some(([, value]) => value) ? text.checkpointHint : text.noCheckpoint}</small>
      {session.compactions !== undefined && <Fact label={text.compactions}>{session.compactions}</Fact>}
      {session.status !== 'ended' && (
        <div className="cluster">
          <Button small onClick={() => setMoving(true)}>
            {text.move}
          </Button>
        </div>
      )}
      {moving && <MoveDialog token={session.token} onClose={() => setMoving(false)} />}
    </Section>
  );
}

function Playbooks({ playbooks }: Pick<ContextView, 'playbooks'>) {
  const text = useContextText();
  return (
    <Section title={text.playbooks}>
      {playbooks.length === 0 && <small>{text.noPlaybooks}</small>}
      {playbooks.map(({ name, use, path, inUse }) => (
        <details key={path} className="collapsible">
          <summary>
            <span className="truncate">{name}</span>
            {inUse && <Pill tone="purple">{text.inUse}</Pill>}
          </summary>
          <p className="wrap">{use}</p>
          <small className="wrap">{path}</small>
        </details>
      ))}
    </Section>
  );
}

function Faults({ title, faults }: { title: string; faults: Fault[] }) {
  if (faults.length === 0) return null;
  return (
    <Section title={title}>
      {faults.map(({ path, cause }) => (
        <small key={path} className="wrap">{`${path}: ${cause}`}</small>
      ))}
    </Section>
  );
}
