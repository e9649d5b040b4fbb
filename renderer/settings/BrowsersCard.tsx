import { listBrowsers, revokeBrowser } from '../../core/api/sign-in.ts';
import { Button } from '../kit/Button.tsx';
import { Card, Row } from '../kit/display.tsx';
import { dotted, formatTime } from '../kit/format.ts';
import { act } from '../kit/toast.tsx';
import { useRoute } from '../live/queries.ts';
import { useSettingsText } from './strings.ts';

export function BrowsersCard() {
  const text = useSettingsText();
  const { data } = useRoute(listBrowsers, {}, { topic: 'browsers' });
  return (
    <Card title={text.browsers} lead={text.browsersLead}>
      {data?.browsers.map(({ id, name, signedInAt, lastSeenAt, isCurrent }) => (
        <Row
          key={id}
          label={dotted(name, isCurrent && text.thisBrowser)}
          hint={dotted(text.signedInAt(formatTime(signedInAt)), text.lastSeenAt(formatTime(lastSeenAt)))}
        >
          <Button small onClick={() => act(revokeBrowser, { id })}>
            {text.signOut}
          </Button>
        </Row>
      ))}
    </Card>
  );
}
