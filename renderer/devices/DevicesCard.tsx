import { listDevices, revokeDevice } from '../../core/api/devices.ts';
import type { Browser } from '../../core/api/sign-in.ts';
import { Card } from '../kit/display.tsx';
import { act } from '../kit/toast.tsx';
import { useRoute } from '../live/queries.ts';
import { SignInRow } from '../settings/SignInRow.tsx';
import { useDeviceText } from './strings.ts';

export function DevicesCard() {
  const text = useDeviceText();
  const devices = useRoute(listDevices, {}, { topic: 'devices' }).data?.devices ?? [];
  if (devices.length === 0) return null;
  return (
    <Card title={text.devices} lead={text.devicesLead}>
      <DeviceRows devices={devices} />
    </Card>
  );
}

export function DeviceRows({ devices }: { devices: Browser[] }) {
  return devices.map((device) => (
    <SignInRow key={device.id} {...device} onSignOut={() => act(revokeDevice, { id: device.id })} />
  ));
}
