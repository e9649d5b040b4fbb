import { SlidersHorizontal, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import * as routes from '../../core/api/channels.ts';
import { NEED_KINDS, type Need } from '../../core/session/needs.ts';
import { formatDuration } from '../../core/triggers/duration.ts';
import { Button, IconButton } from '../kit/Button.tsx';
import { Dialog, FormDialog, type FormValues } from '../kit/Dialog.tsx';
import { Pill, Problem, Row } from '../kit/display.tsx';
import { dotted, formatSpan } from '../kit/format.ts';
import { Field, Switch } from '../kit/inputs.tsx';
import { act, toast, useAct } from '../kit/toast.tsx';
import { call } from '../live/api.ts';
import { useStatusText } from '../sessions/status.ts';
import { readDurationMs } from '../triggers/SourceFields.tsx';
import { useFormText } from '../triggers/strings.ts';
import { usePhoneText } from './strings.ts';

type Kinds = Need['kind'][];

export function ChannelRow({ channel, children }: { channel: routes.ChannelView; children?: ReactNode }) {
  const text = usePhoneText();
  const { badge } = useStatusText();
  const { id, service, twoWay, paired, kinds, afterMs, quiet, problem } = channel;
  const name = channel.name ?? channel.host;
  const [open, setOpen] = useState<'choices' | 'remove'>();
  const close = (): void => setOpen(undefined);
  const test = useAct(routes.testChannel, () => toast(text.sent));
  const label = (
    <>
      {dotted(text.services[service], name)}
      {twoWay && <Pill tone={paired ? 'green' : 'amber'}>{paired ? text.paired : text.unpaired}</Pill>}
    </>
  );
  const hint = (
    <>
      {dotted(
        kinds.length === NEED_KINDS.length ? text.everything : kinds.map((kind) => badge[kind]).join(', '),
        text.after(formatSpan(afterMs)),
        quiet && text.quietFrom(quiet.from, quiet.to),
      )}
      <Problem text={problem ?? undefined} />
    </>
  );
  return (
    <Row label={label} hint={hint}>
      {children}
      {(paired || !twoWay) && (
        <Button small disabled={test.isPending} onClick={() => test.mutate({ id })}>
          {text.sendTest}
        </Button>
      )}
      <IconButton
        small
        icon={SlidersHorizontal}
        label={text.choicesOf(name)}
        onClick={() => setOpen('choices')}
      />
      <IconButton small icon={Trash2} label={`${text.remove} ${name}`} onClick={() => setOpen('remove')} />
      {open === 'choices' && <ChoicesDialog title={text.choicesOf(name)} channel={channel} onClose={close} />}
      {open === 'remove' && (
        <Dialog
          title={text.removeThis(name)}
          onClose={close}
          submit={{
            label: text.remove,
            danger: true,
            run: () => act(routes.removeChannel, { id }).then(close),
          }}
        >
          <p>{twoWay ? text.removeBotBody : text.removeAlertBody}</p>
        </Dialog>
      )}
    </Row>
  );
}

function ChoicesDialog({
  channel,
  ...dialog
}: {
  title: string;
  channel: routes.ChannelView;
  onClose(): void;
}) {
  const [text, form] = [usePhoneText(), useFormText()];
  const { from = '23:00', to = '07:00' } = channel.quiet ?? {};
  const [kinds, setKinds] = useState(channel.kinds);
  const [isQuiet, setQuiet] = useState(!!channel.quiet);
  const [except, setExcept] = useState(channel.quiet?.except ?? []);
  async function save(values: FormValues): Promise<void> {
    const quiet = isQuiet ? { from: `${values.text('from')}`, to: `${values.text('to')}`, except } : null;
    await call(routes.configureChannel, {
      id: channel.id,
      kinds,
      afterMs: readDurationMs(values, 'after'),
      quiet,
    });
    dialog.onClose();
  }
  return (
    <FormDialog {...dialog} disabled={kinds.length === 0} save={save}>
      <KindSwitches label={text.sends} kinds={kinds} onChange={setKinds} />
      <Field
        name="after"
        label={text.alertAfter}
        hint={`${form.durationHint} ${text.afterHint}`}
        defaultValue={formatDuration(channel.afterMs)}
      />
      <Switch label={text.quiet} checked={isQuiet} onChange={setQuiet} />
      {isQuiet && (
        <>
          <div className="quiet-hours">
            <Field name="from" type="time" label={text.from} defaultValue={from.padStart(5, '0')} required />
            <Field name="to" type="time" label={text.to} defaultValue={to.padStart(5, '0')} required />
          </div>
          <KindSwitches label={text.except} kinds={except} onChange={setExcept} />
        </>
      )}
    </FormDialog>
  );
}

/** Questions include requests, so that switch follows them. */
function KindSwitches({
  label,
  kinds,
  onChange,
}: {
  label: string;
  kinds: Kinds;
  onChange(kinds: Kinds): void;
}) {
  const { badge } = useStatusText();
  return (
    <fieldset className="need-kinds">
      <legend>{label}</legend>
      {NEED_KINDS.map((kind) => {
        const isImplied = kind === 'request' && kinds.includes('question');
        return (
          <Switch
            key={kind}
            label={badge[kind]}
            checked={isImplied || kinds.includes(kind)}
            disabled={isImplied}
            onChange={(on) => onChange(on ? [...kinds, kind] : kinds.filter((each) => each !== kind))}
          />
        );
      })}
    </fieldset>
  );
}
