import type { SessionView } from '../../core/api/views.ts';
import type { RequestView } from '../../core/requests/request.ts';
import { type Need, trackNewNeeds } from '../../core/session/needs.ts';
import { BADGE_LABELS, dotted } from '../../core/wording/labels.ts';
import { isLeadingTab } from '../live/shared-stream.ts';
import { storedSeenAt, useHub } from '../live/store.ts';
import { withoutMarks } from '../markdown/without-marks.ts';
import { storedShell } from './links.ts';
import { openPage, openSession, useNavigation } from './navigation.ts';

/** Calls the person when a session comes to need them. It never moves the focus or the selection. */
export function watchForAlerts(): void {
  const newNeedOf = trackNewNeeds();
  useHub.subscribe((state, before) => {
    if (state.sessions === before.sessions) return;
    const openedAt = performance.timeOrigin + state.clockOffsetMs;
    for (const session of state.sessions.values()) {
      if (session === before.sessions.get(session.token)) continue;
      const need = newNeedOf(session, openedAt);
      if (need && need.kind !== 'request' && before.epoch > 0) tellOfNeed(session, need);
    }
  });
  addEventListener('blur', markSeen);
  addEventListener('pagehide', () => document.hasFocus() && markSeen());
}

function markSeen(): void {
  const seenAt = Date.now() + useHub.getState().clockOffsetMs;
  storedSeenAt.write(seenAt);
  useHub.setState({ seenAt });
}

function tellOfNeed({ token, title }: SessionView, { kind, reason }: Need): void {
  const { language } = useHub.getState();
  notify({
    token,
    title,
    tag: token,
    body: dotted(BADGE_LABELS[language][kind], withoutMarks(reason[language])),
  });
}

const toldRequests = new Map<string, Notification | undefined>();

/** Tells once of each request that is newer than this page, and takes that back when it is settled. */
export function tellOfRequests(open: RequestView[]): void {
  const { sessions, language, clockOffsetMs } = useHub.getState();
  for (const [id, notification] of toldRequests) {
    if (open.some((request) => request.id === id)) continue;
    notification?.close();
    toldRequests.delete(id);
  }
  for (const { id, token, createdAt, clientLabel, tool, summary } of open) {
    if (toldRequests.has(id) || createdAt < performance.timeOrigin + clockOffsetMs) continue;
    const title = sessions.get(token ?? '')?.title ?? clientLabel;
    const body = dotted(BADGE_LABELS[language].request, tool, summary);
    toldRequests.set(id, notify({ token, title, tag: id, body }));
  }
}

interface Alert {
  token: string | null;
  title: string;
  body: string;
  tag: string;
}

function notify({ token, title, body, tag }: Alert): Notification | undefined {
  const { page, token: showing } = useNavigation.getState();
  if (!isLeadingTab() || (document.hasFocus() && page === 'chats' && token && showing === token)) return;
  const { sound, notifications } = useHub.getState().settings;
  // The desktop app notifies by itself, with a sound, while its window is not in front.
  const inApp = !!storedShell.read();
  const appSounds = inApp && notifications && !document.hasFocus();
  if (sound && !appSounds) chime();
  if (!notifications || inApp || window.Notification?.permission !== 'granted') return;
  const notification = new Notification(title, { body: body.slice(0, 200), tag, silent: true });
  notification.onclick = () => {
    window.focus();
    if (token) openSession(token);
    else openPage('requests');
  };
  return notification;
}

let lastChimeAt = 0;

/** Two soft rising notes. Several sessions that call at once share one. */
export function chime(): void {
  // Browsers play nothing until the person has touched the page.
  if (Date.now() - lastChimeAt < 2000 || !navigator.userActivation.hasBeenActive) return;
  lastChimeAt = Date.now();
  const audio = new AudioContext();
  [660, 880].forEach((frequency, index) => {
    const start = audio.currentTime + index * 0.12;
    const note = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0.08, start).exponentialRampToValueAtTime(0.0001, start + 0.5);
    note.connect(volume).connect(audio.destination);
    note.start(start);
  });
  setTimeout(() => void audio.close(), 1000);
}
