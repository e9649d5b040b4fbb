import { useState } from 'react';
import { changeSettings } from '../../core/api/hub.ts';
import { Button } from '../kit/Button.tsx';
import { FormDialog, type FormValues } from '../kit/Dialog.tsx';
import { Card, Row } from '../kit/display.tsx';
import { Field, optionsOf, Segmented } from '../kit/inputs.tsx';
import { act } from '../kit/toast.tsx';
import { call } from '../live/api.ts';
import { useHub } from '../live/store.ts';
import { usePhoneText } from './strings.ts';

export function ProxyCard() {
  const text = usePhoneText();
  const proxy = useHub((state) => state.settings.proxy);
  const [editing, setEditing] = useState(false);
  const mode = proxy === 'system' || proxy === 'off' ? proxy : 'address';
  const address = mode === 'address' ? proxy : undefined;
  async function save(values: FormValues): Promise<void> {
    await call(changeSettings, { proxy: values.text('proxy') });
    setEditing(false);
  }
  return (
    <Card title={text.proxy} lead={text.proxyLead}>
      <Row label={text.connectThrough} hint={address}>
        {address && (
          <Button small onClick={() => setEditing(true)}>
            {text.edit}
          </Button>
        )}
        <Segmented<typeof mode>
          label={text.connectThrough}
          value={mode}
          options={optionsOf(text.proxies)}
          onChange={(chosen) =>
            chosen === 'address' ? setEditing(true) : act(changeSettings, { proxy: chosen })
          }
        />
      </Row>
      {editing && (
        <FormDialog title={text.proxy} save={save} onClose={() => setEditing(false)}>
          <Field
            name="proxy"
            label={text.proxyAddress}
            placeholder="http://127.0.0.1:7890"
            defaultValue={address}
            required
          />
        </FormDialog>
      )}
    </Card>
  );
}
