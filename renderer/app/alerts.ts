import type { SessionView } from '../../core/api/views.ts';
import { isLeadingTab } from '../live/shared-stream.ts';
import { useHub } from '../live/store.ts';
import { useStatusText } from '../sessions/status.ts';
import { storedShell } from './links.ts';
import { openSession, useNavigation } from './navigation.ts';

/** Calls the person when a session comes to need them. It never moves the focus or the selection. */
export function watchForAlerts(): void {
  useHub.subscribe((live, before) => {
    if (live.sessions === before.sessions || before.epoch === 0 || !isLeadingTab()) return;
    for (const session of live.sessions.values()) {
      const earlier = before.sessions.get(session.token);
      // A chat can begin and come to need the person within one update. One out of the archive has no agent.
      const isNews = earlier ? earlier !== session : session.cursorOccupied;
      const reason = isNews && newReason(session, earlier);
      if (reason) callPerson(session, reason);
    }
  });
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

function callPerson({ token, title, attention, offReason }: SessionView, reason: string): void {
  const { page, token: showing } = useNavigation.getState();
  if (document.hasFocus() && page === 'chats' && showing === token) return;
  const { sound, notifications } = useHub.getState().settings;
  // The desktop app notifies by itself, with a sound, of all but a conflict while its window is not in front.
  const inApp = !!storedShell.read();
  const appSounds = inApp && notifications && !document.hasFocus() && !!(attention || offReason);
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
