import type { SessionView } from '../../core/api/views.ts';
import type { Language } from '../../core/language.ts';
import { BADGE_LABELS } from '../../core/wording/labels.ts';
import { NOTES } from '../../core/wording/notes.ts';
import { clip, hasDropped } from '../state/sessions.ts';

export interface Alert {
  /** The same for as long as the cause lasts. */
  id: string;
  title: string;
  body: string;
  /** Its agent is there to get a reply. */
  takesReply: boolean;
  /** The id of the question that it shows, or null if it shows none. */
  question?: string | null;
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
