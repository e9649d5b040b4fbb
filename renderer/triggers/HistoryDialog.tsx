import { useState } from 'react';
import { type TriggerView, triggerHistory } from '../../core/api/triggers.ts';
import type { Outcome } from '../../core/triggers/event.ts';
import { openSession } from '../app/navigation.ts';
import { Button } from '../kit/Button.tsx';
import { Dialog } from '../kit/Dialog.tsx';
import { Pill, Row, type Tone } from '../kit/display.tsx';
import { dotted, formatTime } from '../kit/format.ts';
import { QueryView } from '../kit/loading.tsx';
import { useRoute } from '../live/queries.ts';
import { useRunText } from '../runs/strings.ts';
import { useTriggersText } from './strings.ts';

const TONES: Partial<Record<Outcome, Tone>> = {
  queued: 'blue',
  pushed: 'green',
  blocked: 'red',
  refused: 'red',
  held: 'amber',
  superseded: 'amber',
};
const PAGE_SIZES = [50, 500, 5000];

export function HistoryDialog({ trigger, onClose }: { trigger: TriggerView; onClose(): void }) {
  const text = useTriggersText();
  const { open } = useRunText();
  const [size, setSize] = useState(0);
  const limit = PAGE_SIZES[size];
  const history = useRoute(triggerHistory, { id: trigger.id, limit }, { topic: 'triggers' });
  return (
    <Dialog wide title={dotted(text.history, trigger.name)} onClose={onClose}>
      <QueryView from={history}>
        {({ events }) => (
          <>
            {events.length === 0 && <p className="muted">{text.noEvents}</p>}
            {events.map(({ seq, at, kind, summary, author, outcome, detail, token }) => (
              <Row key={seq} label={summary} hint={dotted(formatTime(at), kind, author, detail)}>
                {token && (
                  <Button small variant="ghost" onClick={() => openSession(token)}>
                    {open}
                  </Button>
                )}
                <Pill tone={TONES[outcome] ?? 'grey'}>{text.outcomes[outcome]}</Pill>
              </Row>
            ))}
            {events.length === limit && size + 1 < PAGE_SIZES.length && (
              <Button onClick={() => setSize(size + 1)}>{text.older}</Button>
            )}
          </>
        )}
      </QueryView>
    </Dialog>
  );
}
