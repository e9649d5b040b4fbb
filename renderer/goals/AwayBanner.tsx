import './goals.css';
import { Sunrise, X } from 'lucide-react';
import { useEffect, useState } from 'react';
import { type AwayEntry, readAway } from '../../core/api/goals.ts';
import { openSession } from '../app/navigation.ts';
import { Button, IconButton } from '../kit/Button.tsx';
import { Callout } from '../kit/display.tsx';
import { dotted, MINUTE_MS } from '../kit/format.ts';
import { useKitText } from '../kit/strings.ts';
import { useRoute } from '../live/queries.ts';
import { useHub } from '../live/store.ts';
import { stored } from '../live/stored.ts';
import { useGoalText } from './strings.ts';

const AWAY_MS = 15 * MINUTE_MS;
const SHOWN_SESSIONS = 5;
const SIGNS_OF_PRESENCE = ['pointermove', 'pointerdown', 'keydown', 'focus'] as const;
const lastSeen = stored<number>('last-seen');

/** When the person's last long absence began, by the hub's clock. */
function useAbsence(): [number | undefined, () => void] {
  const [since, setSince] = useState<number>();
  useEffect(() => {
    let noticedAt = 0;
    const notice = (): void => {
      const now = Date.now();
      if (document.hidden || now - noticedAt < 1000) return;
      noticedAt = now;
      const last = lastSeen.read() ?? now;
      if (now - last >= AWAY_MS) setSince(Math.round(last + useHub.getState().clockOffsetMs));
      lastSeen.write(now);
    };
    notice();
    for (const sign of SIGNS_OF_PRESENCE) addEventListener(sign, notice, { passive: true });
    return () => {
      for (const sign of SIGNS_OF_PRESENCE) removeEventListener(sign, notice);
    };
  }, []);
  return [since, () => setSince(undefined)];
}

const urgency = ({ needs, finished }: AwayEntry): number => (needs ? 0 : finished !== null ? 1 : 2);

export function AwayBanner() {
  const text = useGoalText();
  const { close } = useKitText();
  const [since, dismiss] = useAbsence();
  const sessions = useRoute(readAway, since === undefined ? null : { since }).data?.sessions ?? [];
  if (sessions.length === 0) return null;
  const shown = sessions.toSorted((a, b) => urgency(a) - urgency(b)).slice(0, SHOWN_SESSIONS);
  return (
    <Callout
      tone="blue"
      icon={Sunrise}
      title={text.away}
      actions={<IconButton small icon={X} label={close} onClick={dismiss} />}
    >
      <ul className="away">
        {shown.map(({ token, title, rounds, finished, needs }) => (
          <li key={token}>
            <Button small onClick={() => openSession(token)}>
              <span className="truncate">{title}</span>
            </Button>
            <span className="truncate">
              {dotted(
                needs ? text.needs : finished !== null && text.finished,
                rounds > 0 && text.ran(rounds),
                needs?.reason ?? finished,
              )}
            </span>
          </li>
        ))}
        {sessions.length > shown.length && <li>{text.andMore(sessions.length - shown.length)}</li>}
      </ul>
    </Callout>
  );
}
