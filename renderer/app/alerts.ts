import type { SessionView } from '../../core/api/views.ts';
import { type Need, trackNewNeeds } from '../../core/session/needs.ts';
import { BADGE_LABELS, dotted } from '../../core/wording/labels.ts';
import { isLeadingTab } from '../live/shared-stream.ts';
import { storedSeenAt, useHub } from '../live/store.ts';
import { storedShell } from './links.ts';
import { openSession, useNavigation } from './navigation.ts';

/** Calls the person when a session comes to need them. It never moves the focus or the selection. */
export function watchForAlerts(): void {
  const newNeedOf = trackNewNeeds();
  useHub.subscribe((state, before) => {
    if (state.sessions === before.sessions) return;
    const openedAt = performance.timeOrigin + state.clockOffsetMs;
    for (const session of state.sessions.values()) {
      if (session === before.sessions.get(session.token)) continue;
      const need = newNeedOf(session, openedAt);
      if (need && before.epoch > 0 && isLeadingTab()) notify(session, need);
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

function notify({ token, title }: SessionView, { kind, reason }: Need): void {
  const { page, token: showing } = useNavigation.getState();
  if (document.hasFocus() && page === 'chats' && showing === token) return;
  const { settings, language } = useHub.getState();
  const { sound, notifications } = settings;
  // The desktop app notifies by itself, with a sound, while its window is not in front.
  const inApp = !!storedShell.read();
  const appSounds = inApp && notifications && !document.hasFocus();
  if (sound && !appSounds) chime();
  if (!notifications || inApp || window.Notification?.permission !== 'granted') return;
  const body = dotted(BADGE_LABELS[language][kind], reason[language]).slice(0, 200);
  const notification = new Notification(title, { body, tag: token, silent: true });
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
