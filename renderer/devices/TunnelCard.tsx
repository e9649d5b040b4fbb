import { QrCode as QrIcon } from 'lucide-react';
import { useState } from 'react';
import {
  addDevice,
  DEFAULT_DEVICE_PORT,
  listDevices,
  setTunnel,
  type TunnelView,
} from '../../core/api/devices.ts';
import type { OutputOf } from '../../core/api/route.ts';
import type { Browser } from '../../core/api/sign-in.ts';
import { Button } from '../kit/Button.tsx';
import { CopyLine } from '../kit/Copy.tsx';
import { Dialog } from '../kit/Dialog.tsx';
import { Card, Row } from '../kit/display.tsx';
import { useNow } from '../kit/format.ts';
import { Field } from '../kit/inputs.tsx';
import { act } from '../kit/toast.tsx';
import { useRoute } from '../live/queries.ts';
import { QrCode } from '../phone/QrCode.tsx';
import { DeviceRows } from './DevicesCard.tsx';
import { useDeviceText } from './strings.ts';

export function TunnelCard() {
  const text = useDeviceText();
  const { data } = useRoute(listDevices, {}, { topic: 'devices' });
  if (!data) return null;
  const { tunnel, devices } = data;
  return (
    <Card title={text.title} lead={text.lead}>
      {(!tunnel || tunnel.problem) && <TunnelForm tunnel={tunnel} />}
      {tunnel && (
        <Row label={tunnel.origin} hint={text.leadsTo(tunnel.port)}>
          {!tunnel.problem && <AddDevice devices={devices} />}
          <Button small onClick={() => act(setTunnel, { origin: null })}>
            {text.turnOff}
          </Button>
        </Row>
      )}
      <DeviceRows devices={devices} />
    </Card>
  );
}

function TunnelForm({ tunnel }: { tunnel: TunnelView | null }) {
  const text = useDeviceText();
  const [origin, setOrigin] = useState(tunnel?.origin ?? '');
  const [port, setPort] = useState(String(tunnel?.port ?? DEFAULT_DEVICE_PORT));
  return (
    <form className="stack" action={() => void act(setTunnel, { origin, port: Number(port) })}>
      {tunnel && (
        <p className="tone-text" data-tone="red" role="alert">
          {tunnel.problem}
        </p>
      )}
      <Field
        name="port"
        type="number"
        required
        label={text.port}
        value={port}
        onChange={({ target }) => setPort(target.value)}
      />
      <p>{text.tunnelStep}</p>
      <CopyLine value={`tailscale serve --bg ${port}`} />
      <Field
        name="origin"
        required
        label={text.origin}
        placeholder="https://desk.tail1234.ts.net"
        value={origin}
        onChange={({ target }) => setOrigin(target.value)}
      />
      <div className="cluster">
        <Button type="submit" variant="primary">
          {text.turnOn}
        </Button>
      </div>
    </form>
  );
}

type Link = OutputOf<typeof addDevice>;

/** The code goes away by itself once a device has used it. */
function AddDevice({ devices }: { devices: Browser[] }) {
  const text = useDeviceText();
  const [shown, setShown] = useState<{ link?: Link; before: Browser[] }>();
  const isUsed = devices.some(({ id }) => !shown?.before.some((known) => known.id === id));
  if (shown && isUsed) setShown(undefined);
  const add = async (): Promise<void> => setShown({ link: await act(addDevice, {}), before: devices });
  return (
    <>
      <Button small variant="primary" icon={QrIcon} onClick={add}>
        {text.add}
      </Button>
      {shown?.link && (
        <Dialog title={text.add} onClose={() => setShown(undefined)}>
          <Code {...shown.link} />
        </Dialog>
      )}
    </>
  );
}

function Code({ url, expiresAt }: Link) {
  const text = useDeviceText();
  if (useNow(1000) > expiresAt) return <p>{text.expired}</p>;
  return (
    <>
      <p>{text.scan}</p>
      <QrCode text={url} label={text.code} />
      <CopyLine value={url} />
    </>
  );
}
