import type { SearchHit } from '../../core/api/panel.ts';
import { type ListedMessage, type Message, pendingMessages } from '../../core/session/message.ts';
import { anyWordPattern, hasEveryWord, wordsOf } from '../../core/text/search.ts';
import type { Hub } from '../hub.ts';
import { periodicYield } from '../lib/yield.ts';

const MAX_HITS = 50;
/** How many later messages the page of a hit includes. */
const CONTEXT_MESSAGES = 8;
const SNIPPET = { before: 20, length: 160 };
const TABLE_RULES = /\|[-:| ]*/g;
/** Their words are ours and repeat every round, so they would bury the real hits. */
const SKIPPED_SOURCES = ['auto', 'keepalive'];

/** Scans the histories themselves. An index would cost every write, for something done now and then. */
export async function search(hub: Hub, query: string, signal: AbortSignal) {
  const words = wordsOf(query);
  const prefilter = prefilterFor(words);
  const yieldIfDue = periodicYield();
  const sessions = hub.sessions.registry.searchable();
  // One more than is shown, to know that there are more.
  const hits: SearchHit[] = [];
  for (const { token, title } of sessions.sort((a, b) => b.lastContactAt - a.lastContactAt)) {
    if (signal.aborted) break;
    await yieldIfDue();
    const laterSeqs: number[] = [];
    for await (const stored of newestFirst(hub, token, prefilter)) {
      const { id, at, source, seq } = stored;
      // A `seq` is never behind the time of its message, so nothing from here back can be new enough.
      if (signal.aborted || (seq ?? Infinity) < (hits[MAX_HITS]?.at ?? 0)) break;
      const text = searchableText(
        stored.overflow ? await hub.sessions.attachments.expand(token, stored) : stored,
      );
      if (hasEveryWord(text, words)) {
        const before = laterSeqs.length > CONTEXT_MESSAGES ? String(laterSeqs[0]) : undefined;
        hits.push({ token, title, id, at, source, before, snippet: snippetOf(text, words) });
        hits.sort((a, b) => b.at - a.at).splice(MAX_HITS + 1);
      }
      if (seq && laterSeqs.push(seq) > CONTEXT_MESSAGES + 1) laterSeqs.shift();
      await yieldIfDue();
    }
  }
  return { hits: hits.slice(0, MAX_HITS), hasMore: hits.length > MAX_HITS };
}

/** Leaves out a history of which nothing passes the prefilter. */
async function* newestFirst(
  { store, sessions }: Hub,
  token: string,
  prefilter: RegExp,
): AsyncGenerator<ListedMessage> {
  const history = store.history<Message>(token);
  const session = sessions.registry.get(token);
  if (!session) return; // It has been deleted since the search began.
  yield* pendingMessages(session).reverse();
  if (await store.mayMatch(token, prefilter)) yield* history;
}

function searchableText({ source, text, nextStep }: Message): string {
  if (SKIPPED_SOURCES.includes(source)) return '';
  return nextStep ? `${text}\n${nextStep}` : text;
}

function snippetOf(text: string, words: string[]): string {
  const start = Math.max(0, text.search(anyWordPattern(words)) - SNIPPET.before);
  const cut = text.slice(start, start + SNIPPET.length).replace(/\p{Surrogate}/gu, '');
  const plain = cut.replace(/`|\*\*/g, '').replace(TABLE_RULES, ' ');
  return (start > 0 ? '…' : '') + plain.replace(/\s+/g, ' ').trim();
}

/** Text that is stored as it is searched for, ASCII case aside: JSON does not escape it, and it has no other case. */
const PLAIN_RUNS = /(?:(?!["\\])[ -~]|\p{Lo})+/gu;
/** A text that goes on in a file, and the two letters beyond ASCII whose lower case has an ASCII letter. */
const ALWAYS = ['"overflow":', '\u0130', '\u212a'];

/**
 * Matches the stored bytes of every message that holds all of `words`, and of few others. Words with no plain
 * part, as in Cyrillic, let everything through.
 */
export function prefilterFor(words: string[]): RegExp {
  const runs = words.flatMap((word) => word.match(PLAIN_RUNS) ?? []).map(asBytes);
  const [longest = ''] = runs.sort((a, b) => b.length - a.length);
  return new RegExp([longest, ...ALWAYS.map(asBytes)].join('|'), 'i');
}

function asBytes(text: string): string {
  return Buffer.from(text).toString('hex').replace(/../g, '\\x$&');
}
