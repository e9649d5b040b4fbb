import type { Language } from '../language.ts';
import { TRIGGER_WORDS } from '../wording/triggers.ts';
import type { Match } from './trigger.ts';

/** Why a source itself holds that an event is no work. */
type Ignored = 'own' | 'fork' | 'outsider' | 'irrelevant';

/** Something that happened outside, in the one shape that every source gives. */
export interface TriggerEvent {
  /** Equal for repeats. Without one, equal text is a repeat for a short while. */
  key?: unknown[];
  /** It cannot come twice, so it need not be remembered. */
  isUnique?: boolean;
  kind: string;
  summary: string;
  text: string;
  /** The author's own words, where `text` puts something before them. A pattern may be anchored to either. */
  said?: string;
  author?: string;
  isBot?: boolean;
  ignored?: Ignored;
  /** What it is about, such as a pull request at a commit. A newer version supersedes its queued work. */
  about?: { subject: string; version: string };
  /** The source knows that there is a newer version already. */
  isOutdated?: boolean;
}

export type Outcome =
  | Ignored
  | 'queued'
  | 'duplicate'
  | 'filtered'
  | 'paused'
  | 'superseded'
  | 'refused'
  // Only a shepherd's:
  | 'blocked'
  | 'pushed'
  | 'unchanged';

/** One line of a trigger's history. */
export interface EventRecord extends Pick<TriggerEvent, 'kind' | 'summary' | 'author'> {
  at: number;
  outcome: Outcome;
  detail?: string;
  /** The session that got the work. */
  token?: string;
}

/** In all that we post elsewhere, so that it never comes back as an event. */
export const OWN_MARK = '<!-- persistent-chat -->';

const MARKER_CHARS = 100;
const BRACKETED = /[[［]([^[\]［］]+)[\]］]/g;
/** Only in capitals, since `listeners[event]` in a log is code that the agent must see as it is. */
const PLAIN_MARKER = /^(VERIFIER|EVENT|RENEWAL|RELEASED|ENDED|SESSION|GATE|BINDING|TOKEN_\w+)$/;
const COINED_MARKER = /^(USER_MESSAGE|AUTO_CONTINUE|KEEPALIVE|MCP_LINK|PERSISTENT_CHAT)$/i;

/** Goes by how the text reads, so wide and invisible characters hide nothing. */
export function defuseMarkers(text: string): string {
  return text.replace(BRACKETED, (whole, inside: string) => {
    const visible = inside.replace(/[\s\p{Default_Ignorable_Code_Point}]/gu, '');
    // Normalising sorts combining marks, which takes minutes for a long run of them.
    const name = visible.slice(0, MARKER_CHARS).normalize('NFKC');
    return PLAIN_MARKER.test(name) || COINED_MARKER.test(name) ? `(${inside})` : whole;
  });
}

/** The data comes last, so there is no closing line for it to forge. */
export function frameEvent(
  name: string,
  prompt: string | undefined,
  data: string,
  language: Language,
): string {
  const words = TRIGGER_WORDS[language];
  return [
    words.fired(name),
    ...(prompt ? [`${words.instruction}\n${prompt}`] : []),
    ...(data ? [words.outsideData, defuseMarkers(data)] : []),
  ].join('\n\n');
}

/** The part of `match` that an event fails, if any. The caller runs the pattern, since it may be slow. */
export function failedFilter(
  { text, said, author = '' }: TriggerEvent,
  { keywords = [], pattern, authors = [], ignoreAuthors = [] }: Match,
  matches: (pattern: string, text: string) => boolean,
): keyof Match | undefined {
  const isAuthor = (name: string): boolean => name.toLowerCase() === author.toLowerCase();
  const lower = text.toLowerCase();
  if (authors.length > 0 && !authors.some(isAuthor)) return 'authors';
  if (ignoreAuthors.some(isAuthor)) return 'ignoreAuthors';
  if (keywords.length > 0 && !keywords.some((word) => lower.includes(word.toLowerCase()))) return 'keywords';
  return pattern && ![text, said].some((each) => each !== undefined && matches(pattern, each))
    ? 'pattern'
    : undefined;
}
