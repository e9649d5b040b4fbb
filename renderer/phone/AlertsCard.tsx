import { Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import * as routes from '../../core/api/channels.ts';
import { NEED_KINDS, type Need } from '../../core/session/needs.ts';
import { Button, IconButton } from '../kit/Button.tsx';
import { Dialog, FormDialog, type FormValues } from '../kit/Dialog.tsx';
import { Card, Problem, Row } from '../kit/display.tsx';
import { dotted, formatSpan } from '../kit/format.ts';
import { Field, optionsOf, Segmented, Switch } from '../kit/inputs.tsx';
import { act, toast } from '../kit/toast.tsx';
import { call } from '../live/api.ts';
import { useRoute } from '../live/queries.ts';
import { useStatusText } from '../sessions/status.ts';
import { readDurationMs } from '../triggers/SourceFields.tsx';
import { useFormText } from '../triggers/strings.ts';
import { usePhoneText } from './strings.ts';

export function AlertsCard() {
  const text = usePhoneText();
  const { badge } = useStatusText();
  const { data } = useRoute(routes.listAlerts, {}, { topic: 'channels' });
  const [adding, setAdding] = useState(false);
  const [removing, setRemoving] = useState<{ id: string; host: string }>();
  const keep = (): void => setRemoving(undefined);
  const add = (
    <Button small icon={Plus} onClick={() => setAdding(true)}>
      {text.addAlert}
    </Button>
  );
  return (
    <Card title={text.alerts} lead={text.alertsLead} action={add}>
      {data?.channels.map(({ id, service, host, kinds, afterMs, problem }) => (
        <Row
          key={id}
          label={dotted(text.services[service], host)}
          hint={
            <>
              {dotted(...kinds.map((kind) => badge[kind]), text.after(formatSpan(afterMs)))}
              <Problem text={problem} />
            </>
          }
        >
          <Button small onClick={async () => (await act(routes.testAlert, { id })) && toast(text.sent)}>
            {text.sendTest}
          </Button>
          <IconButton
            small
            icon={Trash2}
            label={`${text.remove} ${host}`}
            onClick={() => setRemoving({ id, host })}
          />
        </Row>
      ))}
      {adding && <AlertDialog onClose={() => setAdding(false)} />}
      {removing && (
        <Dialog
          title={text.removeThis(removing.host)}
          onClose={keep}
          submit={{
            label: text.remove,
            danger: true,
            run: () => act(routes.removeAlert, { id: removing.id }).then(keep),
          }}
        >
          <p>{text.removeAlertBody}</p>
        </Dialog>
      )}
    </Card>
  );
}

function AlertDialog({ onClose }: { onClose(): void }) {
  const [text, form] = [usePhoneText(), useFormText()];
  const { badge } = useStatusText();
  const [service, setService] = useState<routes.AlertChannel['service']>('ntfy');
  const [kinds, setKinds] = useState<Need['kind'][]>([...NEED_KINDS]);
  async function save(values: FormValues): Promise<void> {
    const [url = '', secret] = [values.text('url'), values.text('secret')];
    await call(routes.addAlert, { service, kinds, url, secret, afterMs: readDurationMs(values, 'after') });
    onClose();
  }
  return (
    <FormDialog title={text.addAlert} disabled={kinds.length === 0} save={save} onClose={onClose}>
      <Segmented<typeof service>
        label={text.service}
        value={service}
        options={optionsOf(text.services)}
        onChange={setService}
      />
      <Field name="url" type="url" label={text.address} hint={text.addressHint} required />
      {service !== 'slack' && <Field name="secret" type="password" label={text.alertSecret} />}
      <Field name="after" label={text.alertAfter} hint={form.durationHint} defaultValue="1m" />
      <div className="cluster">
        {NEED_KINDS.map((kind) => (
          <Switch
            key={kind}
            label={badge[kind]}
            checked={kinds.includes(kind)}
            onChange={(on) => setKinds(on ? [...kinds, kind] : kinds.filter((each) => each !== kind))}
          />
        ))}
      </div>
    </FormDialog>
  );
}
