import { readReport } from '../../core/api/report.ts';
import { openPage } from '../app/navigation.ts';
import { MINUTE_MS } from '../kit/format.ts';
import { toast } from '../kit/toast.tsx';
import { call } from '../live/api.ts';
import { useHub } from '../live/store.ts';
import { stored } from '../live/stored.ts';
import { useReportText } from './strings.ts';

const AWAY_MS = 15 * MINUTE_MS;
const SIGNS_OF_PRESENCE = ['pointermove', 'pointerdown', 'keydown', 'focus'];
const lastSeen = stored<number>('last-seen');

/** When the person's last long absence began, by the hub's clock. */
export const leftAt = stored<number>('left-at');

/** Notes each absence, and offers the report on the person's return if anything has happened. */
export function watchAbsence(): void {
  let noticedAt = 0;
  const notice = (): void => {
    const now = Date.now();
    if (document.hidden || useHub.getState().connection !== 'live' || now - noticedAt < 1000) return;
    noticedAt = now;
    const last = lastSeen.read() ?? now;
    lastSeen.write(now);
    if (now - last < AWAY_MS) return;
    const since = Math.round(last + useHub.getState().clockOffsetMs);
    leftAt.write(since);
    offerReport(since).catch(() => {});
  };
  useHub.subscribe(({ connection }, before) => connection !== before.connection && notice());
  for (const sign of SIGNS_OF_PRESENCE) addEventListener(sign, notice, { passive: true });
}

async function offerReport(since: number): Promise<void> {
  const { sessions } = await call(readReport, { since });
  const text = useReportText.now();
  if (sessions.length > 0)
    toast(text.welcome(sessions.length), { action: { label: text.open, run: () => openPage('report') } });
}
