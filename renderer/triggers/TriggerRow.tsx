import { Copy, History, MessageSquare, Pencil, Trash2, Zap } from 'lucide-react';
import { useState } from 'react';
import { editTrigger, removeTrigger, type TriggerView, testTrigger } from '../../core/api/triggers.ts';
import { describeSource } from '../../core/triggers/trigger.ts';
import { openSession } from '../app/navigation.ts';
import { copyText } from '../kit/Copy.tsx';
import { Dialog } from '../kit/Dialog.tsx';
import { Pill, Problem, Row } from '../kit/display.tsx';
import { dotted, formatTime } from '../kit/format.ts';
import { Switch } from '../kit/inputs.tsx';
import { Menu, MenuItem, MenuSeparator } from '../kit/Menu.tsx';
import { act, toast } from '../kit/toast.tsx';
import { useSession } from '../live/store.ts';
import { HistoryDialog } from './HistoryDialog.tsx';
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
  return (
    <Row label={label} hint={hint}>
      <Switch
        hideLabel
        label={text.isOn(name)}
        checked={!paused}
        onChange={(on) => act(editTrigger, { id, paused: !on })}
      />
      <Menu label={text.more(name)}>
        <MenuItem icon={History} onSelect={() => setOpen('history')}>
          {text.history}
        </MenuItem>
        <MenuItem icon={Zap} onSelect={test}>
          {text.test}
        </MenuItem>
        <MenuItem icon={Pencil} onSelect={() => setOpen('edit')}>
          {text.edit}
        </MenuItem>
        {url && (
          <MenuItem icon={Copy} onSelect={() => copyText(url)}>
            {text.copyUrl}
          </MenuItem>
        )}
        {session && (
          <MenuItem icon={MessageSquare} onSelect={() => openSession(session.token)}>
            {text.openSession}
          </MenuItem>
        )}
        <MenuSeparator />
        <MenuItem danger icon={Trash2} onSelect={() => setOpen('remove')}>
          {text.remove}
        </MenuItem>
      </Menu>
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
