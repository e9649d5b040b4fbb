import { Notification } from 'electron';
import type { SessionView } from '../core/api/views.ts';
import type { Language } from '../core/language.ts';
import { BADGE_LABELS } from '../core/wording/labels.ts';
import { NOTES } from '../core/wording/notes.ts';
import type { Cancel } from '../hub/lib/clock.ts';
import type { LiveState } from './state/live-state.ts';
import { clip, hasDropped } from './state/sessions.ts';
import type { Actions } from './tray/actions.ts';
import type { PanelWindow } from './window/panel-window.ts';

interface Alert {
  /** The same for as long as the cause lasts. */
  id: string;
  title: string;
  body: string;
  /** Its agent is there to get a reply. */
  takesReply: boolean;
  /** The id of the question that it shows, or null if it shows none. */
  question?: string | null;
}

interface Parts {
  live: LiveState;
  panel: PanelWindow;
  actions: Actions;
}

/** Tells of each cause once, and takes the notification back when its cause has gone. */
export function showAlerts({ live, panel, actions }: Parts): Cancel {
  // Also keeps each one from the garbage collector, which would take its listeners along.
  const showing = new Map<string, { id: string; notification: Notification }>();
  // Two a session, since a question comes back into view when its agent returns from OFF.
  let told: Map<string, string[]> | undefined;

  function notify(token: string, { id, title, body, takesReply, question }: Alert): void {
    if (!live.settings.notifications || panel.isFocused || !Notification.isSupported()) return;
    const notification = new Notification({
      title,
      body,
      silent: !live.settings.sound,
      hasReply: takesReply,
      replyPlaceholder: live.words.reply,
    });
    notification.on('click', () => actions.open({ session: token }));
    notification.on('reply', ({ reply }) => reply.trim() && actions.reply(token, reply, question));
    notification.show();
    showing.set(token, { id, notification });
  }

  function withdrawExcept(alerts: Map<string, Alert | undefined>): void {
    for (const [token, { id, notification }] of showing) {
      if (alerts.get(token)?.id === id) continue;
      notification.close();
      showing.delete(token);
    }
  }

  const unfollow = live.follow(() => {
    const alerts = new Map(
      live.sessions.map((each) => [each.token, alertOf(each, live.language, process.platform)]),
    );
    withdrawExcept(alerts);
    const before = told;
    told = new Map();
    for (const [token, alert] of alerts) {
      const ids = before?.get(token) ?? [];
      const isNew = alert && !ids.includes(alert.id);
      const isOff = (id: string): boolean => id.startsWith('off');
      told.set(token, isNew ? [alert.id, ...ids.filter((id) => isOff(id) !== isOff(alert.id))] : ids);
      // What was so before the app started shows in the tray's count.
      if (isNew && before) notify(token, alert);
    }
  });
  return () => {
    unfollow();
    withdrawExcept(new Map());
  };
}

/** Why this session calls the person now, if it does. As with the badge, OFF outranks a question. */
export function alertOf(
  session: SessionView,
  language: Language,
  platform: NodeJS.Platform,
): Alert | undefined {
  const { attention, offReason } = session;
  const alert = (
    kind: 'off' | NonNullable<typeof attention>['kind'],
    since: number,
    text: string,
  ): Alert => ({
    id: `${kind} ${since}`,
    title: `${BADGE_LABELS[language][kind]} · ${clip(session.title, 60)}`,
    // Linux desktops read a body as markup, with links and images.
    body: platform === 'linux' ? clip(text, 240).replaceAll('<', '‹').replaceAll('>', '›') : clip(text, 240),
    takesReply: session.cursorOccupied && platform !== 'linux',
    question: kind === 'question' ? attention?.id : null,
  });
  if (offReason && hasDropped(session))
    return alert('off', session.stateSince, NOTES[language].off[offReason]);
  if (!attention) return undefined;
  return alert(
    attention.kind,
    attention.since,
    [attention.reason, attention.options?.join(' / ') ?? ''].join(' '),
  );
}
