import { Play } from 'lucide-react';
import { useState } from 'react';
import { limitRuns, listRuns } from '../../core/api/runs.ts';
import { openSession } from '../app/navigation.ts';
import { Button } from '../kit/Button.tsx';
import { Card, Row } from '../kit/display.tsx';
import { dotted, folderName, formatTime } from '../kit/format.ts';
import { NumberInput } from '../kit/inputs.tsx';
import { act } from '../kit/toast.tsx';
import { useRoute } from '../live/queries.ts';
import { NewTaskDialog } from './NewTask.tsx';
import { RunState } from './RunSection.tsx';
import { useRunText } from './strings.ts';

const RESTING_SHOWN = 5;

export function RunsCard() {
  const text = useRunText();
  const { data } = useRoute(listRuns, {}, { topic: 'runs' });
  const [starting, setStarting] = useState(false);
  const runs = data?.runs.toReversed() ?? [];
  const shown = runs.filter(({ state }, place) => state !== 'resting' || place < RESTING_SHOWN);
  const action = (
    <Button small icon={Play} onClick={() => setStarting(true)}>
      {text.start}
    </Button>
  );
  return (
    <Card title={text.runs} lead={text.lead} action={action}>
      {shown.map((run) => (
        <Row
          key={run.id}
          label={run.title}
          hint={dotted(
            formatTime(run.createdAt),
            run.spec.agent,
            folderName(run.spec.folder),
            run.checkout?.branch,
          )}
        >
          <RunState run={run} />
          <Button small variant="ghost" onClick={() => openSession(run.token)}>
            {text.open}
          </Button>
        </Row>
      ))}
      {data && (
        <Row label={text.atOnce}>
          <NumberInput
            name="maxAtOnce"
            label={text.atOnce}
            value={data.maxAtOnce}
            onCommit={(maxAtOnce) => act(limitRuns, { maxAtOnce })}
          />
        </Row>
      )}
      {starting && <NewTaskDialog onClose={() => setStarting(false)} />}
    </Card>
  );
}
