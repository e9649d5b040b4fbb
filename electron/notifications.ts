import { Notification } from 'electron';
import type { SessionView } from '../core/api/views.ts';
import type { Language, Localized } from '../core/language.ts';
import type { RequestView } from '../core/requests/request.ts';
import { includesNeed, type Need, needsOf, trackNewNeeds } from '../core/session/needs.ts';
import { BADGE_LABELS } from '../core/wording/labels.ts';
import type { Cancel } from '../hub/lib/clock.ts';
import { shortOf } from './state/requests.ts';
import { clip } from './state/sessions.ts';
import type { AppParts } from './tray/actions.ts';

function mayNotify({ live, panel }: AppParts): boolean {
  return live.settings.notifications && !panel.isFocused && Notification.isSupported();
}

const refused = (cause: string): Localized => ({
  en: `A notification could not be shown (${cause}). Allow Persistent Chat’s notifications in the system’s settings.`,
  zh: `有一条通知没能显示（${cause}）。请在系统设置里允许 Persistent Chat 发送通知。`,
});

function show(notification: Notification, { hub }: AppParts): void {
  notification.on('failed', (_, cause) => hub.notices.add('notification_failed', refused(cause)));
  notification.show();
}

/** Linux desktops read a body as markup, with links and images. */
function plainBody(body: string, platform: NodeJS.Platform): string {
  return platform === 'linux' ? body.replaceAll('<', '‹').replaceAll('>', '›') : body;
}

/** Tells of each need once, and takes the notification back when the need has gone. */
export function showAlerts(parts: AppParts): Cancel {
  const { live, actions } = parts;
  // Also keeps each one from the garbage collector, which would take its listeners along.
  const showing = new Map<string, { need: Need; notification: Notification }>();
  const newNeedOf = trackNewNeeds();
  // What was so before the app started shows in the tray's count.
  const startedAt = Date.now();
  // On macOS the first call asks for permission, which has to happen while the person is here.
  Notification.isSupported();

  function notify(session: SessionView, need: Need): void {
    if (!mayNotify(parts)) return;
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
    show(notification, parts);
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
      if (need && need.kind !== 'request') notify(session, need);
    }
  });
  return () => {
    unfollow();
    for (const token of showing.keys()) withdraw(token);
  };
}

/** One for each request, so that a button can only ever answer what it stands under. */
export function showRequests(parts: AppParts): Cancel {
  const { live, actions } = parts;
  const told = new Map<string, Notification | undefined>();
  // Once the client has taken a request back, its buttons would do nothing.
  const keyOf = ({ id, canAnswer }: RequestView): string => `${id} ${canAnswer}`;

  function notify(request: RequestView): Notification {
    const { words, language } = live;
    const { id, token, clientLabel, canAnswer } = request;
    const { line, mayAllow } = shortOf(request);
    const chat = live.sessions.find((session) => session.token === token)?.title ?? clientLabel;
    const offered = mayAllow ? (['allow', 'deny'] as const) : canAnswer ? (['deny'] as const) : [];
    const notification = new Notification({
      title: `${BADGE_LABELS[language].request} · ${clip(chat, 60)}`,
      body: plainBody(canAnswer ? line : `${line}\n${words.answerIn(clientLabel)}`, process.platform),
      silent: !live.settings.sound,
      actions: offered.map((decision) => ({ type: 'button', text: words[decision] })),
    });
    notification.on('click', () => actions.open(token ? { session: token } : { page: 'requests' }));
    notification.on('action', ({ actionIndex }) => {
      const decision = offered[actionIndex];
      if (decision) void actions.answer({ id, decision });
    });
    show(notification, parts);
    return notification;
  }

  function keepOnly(requests: RequestView[]): void {
    const open = new Set(requests.map(keyOf));
    for (const [key, notification] of told) {
      if (open.has(key)) continue;
      notification?.close();
      told.delete(key);
    }
  }

  const unfollow = live.follow(() => {
    keepOnly(live.requests);
    for (const request of live.requests.filter((each) => !told.has(keyOf(each))))
      told.set(keyOf(request), mayNotify(parts) ? notify(request) : undefined);
  });
  return () => {
    unfollow();
    keepOnly([]);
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
    body: plainBody(body, platform),
    takesReply: session.cursorOccupied && platform !== 'linux',
  };
}
