import type { Browser } from '../../core/api/sign-in.ts';
import { Button } from '../kit/Button.tsx';
import { Row } from '../kit/display.tsx';
import { dotted, formatTime } from '../kit/format.ts';
import { useSettingsText } from './strings.ts';

/** A browser or a device that is signed in. */
export function SignInRow({
  name,
  signedInAt,
  lastSeenAt,
  isCurrent,
  onSignOut,
}: Browser & { onSignOut(): void }) {
  const text = useSettingsText();
  return (
    <Row
      label={dotted(name, isCurrent && text.thisBrowser)}
      hint={dotted(text.signedInAt(formatTime(signedInAt)), text.lastSeenAt(formatTime(lastSeenAt)))}
    >
      <Button small onClick={onSignOut}>
        {text.signOut}
      </Button>
    </Row>
  );
}
