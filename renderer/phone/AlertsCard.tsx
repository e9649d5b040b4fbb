import { Plus } from 'lucide-react';
import { useState } from 'react';
import { ALERT_SERVICES, type AlertService, addAlert, type ChannelView } from '../../core/api/channels.ts';
import { Button } from '../kit/Button.tsx';
import { FormDialog, type FormValues } from '../kit/Dialog.tsx';
import { Card } from '../kit/display.tsx';
import { Field, Segmented } from '../kit/inputs.tsx';
import { call } from '../live/api.ts';
import { ChannelRow } from './ChannelRow.tsx';
import { usePhoneText } from './strings.ts';

/** The channels that only send. */
export function AlertsCard({ channels }: { channels: ChannelView[] }) {
  const text = usePhoneText();
  const [adding, setAdding] = useState(false);
  const add = (
    <Button small icon={Plus} onClick={() => setAdding(true)}>
      {text.addAlert}
    </Button>
  );
  return (
    <Card title={text.alerts} lead={text.alertsLead} action={add}>
      {channels.map((channel) => (
        <ChannelRow key={channel.id} channel={channel} />
      ))}
      {adding && <AlertDialog onClose={() => setAdding(false)} />}
    </Card>
  );
}

function AlertDialog({ onClose }: { onClose(): void }) {
  const text = usePhoneText();
  const [service, setService] = useState<AlertService>('ntfy');
  async function save(values: FormValues): Promise<void> {
    await call(addAlert, { service, url: values.text('url') ?? '', secret: values.text('secret') });
    onClose();
  }
  return (
    <FormDialog title={text.addAlert} save={save} onClose={onClose}>
      <Segmented<AlertService>
        label={text.service}
        value={service}
        options={ALERT_SERVICES.map((value) => ({ value, label: text.services[value] }))}
        onChange={setService}
      />
      <Field name="url" type="url" label={text.address} hint={text.addressHint} required />
      {service !== 'slack' && <Field name="secret" type="password" label={text.alertSecret} />}
    </FormDialog>
  );
}
