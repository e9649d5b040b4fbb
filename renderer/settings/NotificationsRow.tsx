import { useState } from 'react';
import { changeSettings } from '../../core/api/hub.ts';
import { storedShell } from '../app/links.ts';
import { Button } from '../kit/Button.tsx';
import { Row } from '../kit/display.tsx';
import { Switch } from '../kit/inputs.tsx';
import { act } from '../kit/toast.tsx';
import { useHub } from '../live/store.ts';
import { useSettingsText } from './strings.ts';

export function NotificationsRow() {
  const text = useSettingsText();
  const on = useHub((state) => state.settings.notifications);
  // The desktop app shows its own, and needs no leave from a browser.
  const [permission, setPermission] = useState(
    storedShell.read() ? 'granted' : (window.Notification?.permission ?? 'denied'),
  );
  return (
    <Row label={text.notifications} hint={on && permission === 'denied' && text.notificationsDenied}>
      {on && permission === 'default' && (
        <Button small onClick={() => Notification.requestPermission().then(setPermission)}>
          {text.allowNotifications}
        </Button>
      )}
      <Switch
        hideLabel
        label={text.notifications}
        checked={on}
        onChange={(notifications) => act(changeSettings, { notifications })}
      />
    </Row>
  );
}
