import { Notification } from 'electron';
import type { SessionView } from '../core/api/views.ts';
import type { Language } from '../core/language.ts';
import { includesNeed, type Need, needsOf, trackNewNeeds } from '../core/session/needs.ts';
import { BADGE_LABELS } from '../core/wording/labels.ts';
import type { Cancel } from '../hub/lib/clock.ts';
import { clip } from './state/sessions.ts';
import type { AppParts } from './tray/actions.ts';

/** Tells of each need once, and takes the notification back when the need has gone. */
export function showAlerts({ live, panel, actions }: AppParts): Cancel {
  // Also keeps each one from the garbage collector, which would take its listeners along.
  const showing = new Map<string, { need: Need; notification: Notification }>();
  const newNeedOf = trackNewNeeds();
  // What was so before the app started shows in the tray's count.
  const startedAt = Date.now();

  function notify(session: SessionView, need: Need): void {
    if (!live.settings.notifications || panel.isFocused || !Notification.isSupported()) return;
    const { token, attention } = session;
    const { title, body, takesReply } = alertOf(session, need, live.language, process.platform);
    const question = need.kind === 'question' ? attention?.id : null;
    const notification = new Notification({
      title,
      body,
      silent: !live.settings.sound,
      hasReply: takesReply,
      replyPlaceholder: live.words.reply,
    });
    notification.on('click', () => actions.open({ session: token }));
    notification.on('reply', ({ reply }) => reply.trim() && actions.reply(token, reply, question));
    withdraw(token);
    notification.show();
    showing.set(token, { need, notification });
  }

  function withdraw(token: string): void {
    showing.get(token)?.notification.close();
    showing.delete(token);
  }

  const unfollow = live.follow(() => {
    const needs = new Map(live.sessions.map((session) => [session.token, needsOf(session)]));
    for (const [token, { need }] of showing) if (!includesNeed(needs.get(token) ?? [], need)) withdraw(token);
    for (const session of live.sessions) {
      const need = newNeedOf(session, startedAt);
      if (need) notify(session, need);
    }
  });
  return () => {
    unfollow();
    for (const token of showing.keys()) withdraw(token);
  };
}

export function alertOf(
  session: SessionView,
  { kind, reason }: Need,
  language: Language,
  platform: NodeJS.Platform,
): { title: string; body: string; takesReply: boolean } {
  const options = kind === 'question' ? session.attention?.options : undefined;
  const body = clip(`${reason[language]} ${options?.join(' / ') ?? ''}`, 240);
  return {
    title: `${BADGE_LABELS[language][kind]} · ${clip(session.title, 60)}`,
    // Linux desktops read a body as markup, with links and images.
    body: platform === 'linux' ? body.replaceAll('<', '‹').replaceAll('>', '›') : body,
    takesReply: session.cursorOccupied && platform !== 'linux',
  };
}
