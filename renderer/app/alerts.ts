import type { SessionView } from '../../core/api/views.ts';
import { isLeadingTab } from '../live/shared-stream.ts';
import { useHub } from '../live/store.ts';
import { useStatusText } from '../sessions/status.ts';
import { storedShell } from './links.ts';
import { openSession, useNavigation } from './navigation.ts';

/** Calls the person when a session comes to need them. It never moves the focus or the selection. */
export function watchForAlerts(): void {
  // It keeps those that leave for the archive, which may come back.
  const known = new Map<string, SessionView>();
  useHub.subscribe((live, before) => {
    if (live.sessions === before.sessions) return;
    const openedAt = performance.timeOrigin + live.clockOffsetMs;
    for (const session of live.sessions.values()) {
      const earlier = known.get(session.token);
      known.set(session.token, session);
      if (earlier === session || before.epoch === 0 || !isLeadingTab()) continue;
      // A chat can begin and come to need the person within one update. One out of the archive is old news.
      const isNews = earlier || needsPersonSince(session) > openedAt;
      const reason = isNews && newReason(session, earlier);
      if (reason) callPerson(session, reason);
    }
  });
}

function needsPersonSince({ attention, conflict, stateSince }: SessionView): number {
  return attention?.since ?? conflict?.at ?? stateSince;
}

function newReason(session: SessionView, earlier: SessionView | undefined): string | undefined {
  const text = useStatusText.now();
  const { attention, conflict, offReason } = session;
  if (attention && attention.since !== earlier?.attention?.since) {
    return `${text.badge[attention.kind]} · ${attention.reason}`;
  }
  if (conflict && !earlier?.conflict) return text.conflict;
  if (offReason === 'idle-limit' && earlier?.offReason !== offReason) return text.off[offReason];
}

function callPerson({ token, title }: SessionView, reason: string): void {
  const { page, token: showing } = useNavigation.getState();
  if (document.hasFocus() && page === 'chats' && showing === token) return;
  const { sound, notifications } = useHub.getState().settings;
  // The desktop app notifies by itself, with a sound, of all but a conflict while its window is not in front.
  const inApp = !!storedShell.read();
  const appSounds = inApp && notifications && !document.hasFocus() && reason !== useStatusText.now().conflict;
  if (sound && !appSounds) chime();
  if (!notifications || inApp || window.Notification?.permission !== 'granted') return;
  const notification = new Notification(title, { body: reason.slice(0, 200), tag: token, silent: true });
  notification.onclick = () => {
    window.focus();
    openSession(token);
  };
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
