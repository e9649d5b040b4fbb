import { Copy, History, MessageSquare, Pencil, Trash2, Zap } from 'lucide-react';
import { useState } from 'react';
import {
  editTrigger,
  removeTrigger,
  type TriggerView,
  testTrigger,
  triggerHistory,
} from '../../core/api/triggers.ts';
import { type Standing, standingOf, titleOf } from '../../core/triggers/event.ts';
import { describeSource } from '../../core/triggers/trigger.ts';
import { wordEventTerm } from '../../core/wording/states.ts';
import { openSession } from '../app/navigation.ts';
import { Button } from '../kit/Button.tsx';
import { copyText } from '../kit/Copy.tsx';
import { Dialog } from '../kit/Dialog.tsx';
import { Pill, Problem, Row, type Tone } from '../kit/display.tsx';
import { dotted, formatTime } from '../kit/format.ts';
import { Switch } from '../kit/inputs.tsx';
import { QueryView } from '../kit/loading.tsx';
import { Menu } from '../kit/Menu.tsx';
import { useLanguage } from '../kit/text.ts';
import { act, toast } from '../kit/toast.tsx';
import { useRoute } from '../live/queries.ts';
import { useSession } from '../live/store.ts';
import { useRunText } from '../runs/strings.ts';
import { useTriggersText } from './strings.ts';
import TriggerDialog from './TriggerDialog.tsx';

export function TriggerRow({ trigger }: { trigger: TriggerView }) {
  const text = useTriggersText();
  const { id, name, source, target, token, url, paused, nextAt, firedAt, problem } = trigger;
  const session = useSession(token ?? null);
  const [open, setOpen] = useState<'edit' | 'history' | 'remove'>();
  const close = (): void => setOpen(undefined);
  const test = async (): Promise<void> => {
    const { event } = (await act(testTrigger, { id })) ?? {};
    if (event)
      toast(dotted(text.outcomes[event.outcome], event.detail), { failed: event.outcome === 'refused' });
  };

  const spec = target.run ?? target.shepherd;
  const goesTo = target.run ? text.newRun(target.run.agent) : (spec?.agent ?? session?.title ?? token);
  const isOnce = source.type === 'timer' && source.at !== undefined;
  const time = nextAt ? text.next(formatTime(nextAt)) : isOnce && !!firedAt && text.fired;
  const watches =
    source.type === 'timer' && source.everyMs ? text.every(describeSource(source)) : describeSource(source);
  const blockedBy = session?.attention?.kind === 'blocked' ? session.attention.reason : undefined;
  const label = (
    <>
      {name}
      <Pill tone={target.shepherd ? 'purple' : 'blue'}>
        {target.shepherd ? text.shepherd : text.sources[source.type]}
      </Pill>
    </>
  );
  const hint = (
    <>
      {dotted(!isOnce && watches, time, goesTo && text.goesTo(goesTo))}
      <Problem text={problem ?? blockedBy} />
    </>
  );
  const items = [
    { icon: History, label: text.history, onSelect: () => setOpen('history') },
    { icon: Zap, label: text.test, onSelect: test },
    { icon: Pencil, label: text.edit, onSelect: () => setOpen('edit') },
    !!url && { icon: Copy, label: text.copyUrl, onSelect: () => copyText(url) },
    !!session && { icon: MessageSquare, label: text.openSession, onSelect: () => openSession(session.token) },
  ];
  const remove = { icon: Trash2, label: text.remove, danger: true, onSelect: () => setOpen('remove') };
  return (
    <Row label={label} hint={hint}>
      <Switch
        hideLabel
        label={text.isOn(name)}
        checked={!paused}
        onChange={(on) => act(editTrigger, { id, paused: !on })}
      />
      <Menu label={text.more(name)} groups={[items, [remove]]} />
      {open === 'edit' && <TriggerDialog trigger={trigger} onClose={close} />}
      {open === 'history' && <HistoryDialog trigger={trigger} onClose={close} />}
      {open === 'remove' && (
        <Dialog
          title={text.removeThis(name)}
          onClose={close}
          submit={{ label: text.remove, danger: true, run: () => act(removeTrigger, { id }).then(close) }}
        >
          <p>{text.removeBody}</p>
        </Dialog>
      )}
    </Row>
  );
}

const TONES: Partial<Record<Standing, Tone>> = {
  queued: 'blue',
  delivered: 'green',
  pushed: 'green',
  blocked: 'red',
  refused: 'red',
  held: 'amber',
  superseded: 'amber',
};
const PAGE_SIZES = [50, 500, 5000];

function HistoryDialog({ trigger, onClose }: { trigger: TriggerView; onClose(): void }) {
  const text = useTriggersText();
  const { open } = useRunText();
  const language = useLanguage();
  const [size, setSize] = useState(0);
  const limit = PAGE_SIZES[size];
  const history = useRoute(triggerHistory, { id: trigger.id, limit }, { topic: 'triggers' });
  return (
    <Dialog wide title={dotted(text.history, trigger.name)} onClose={onClose}>
      <QueryView from={history}>
        {({ events }) => (
          <>
            {events.length === 0 && <p className="muted">{text.noEvents}</p>}
            {events.map((event) => {
              const { seq, at, kind, author, detail, token } = event;
              const standing = standingOf(event);
              return (
                <Row
                  key={seq}
                  label={titleOf(event, language)}
                  hint={dotted(
                    formatTime(at),
                    wordEventTerm(kind, language),
                    author,
                    detail && wordEventTerm(detail, language),
                  )}
                >
                  {token && (
                    <Button small variant="ghost" onClick={() => openSession(token)}>
                      {open}
                    </Button>
                  )}
                  <Pill tone={TONES[standing] ?? 'grey'}>{text.outcomes[standing]}</Pill>
                </Row>
              );
            })}
            {events.length === limit && size + 1 < PAGE_SIZES.length && (
              <Button onClick={() => setSize(size + 1)}>{text.older}</Button>
            )}
          </>
        )}
      </QueryView>
    </Dialog>
  );
}
