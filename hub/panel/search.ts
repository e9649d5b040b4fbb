import type { SearchHit } from '../../core/api/panel.ts';
import type { ListedMessage, Message } from '../../core/session/message.ts';
import { pendingMessages } from '../../core/session/queue.ts';
import { anyWordPattern, hasEveryWord, wordsOf } from '../../core/text/search.ts';
import type { Hub } from '../hub.ts';
import { pacer } from '../kit/pacer.ts';
import { sieveFor } from './sieve.ts';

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
  const sieve = sieveFor(words);
  const pace = pacer();
  const sessions = hub.sessions.registry.searchable();
  // One more than is shown, to know that there are more.
  const hits: SearchHit[] = [];
  for (const { token, title } of sessions.sort((a, b) => b.lastContactAt - a.lastContactAt)) {
    if (signal.aborted) break;
    await pace();
    const laterSeqs: number[] = [];
    for await (const stored of newestFirst(hub, token, sieve)) {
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
      await pace();
    }
  }
  return { hits: hits.slice(0, MAX_HITS), hasMore: hits.length > MAX_HITS };
}

/** Leaves out a history of which nothing passes the sieve. */
async function* newestFirst(
  { store, sessions }: Hub,
  token: string,
  sieve: RegExp,
): AsyncGenerator<ListedMessage> {
  const history = store.history<Message>(token);
  const session = sessions.registry.get(token);
  if (!session) return; // It has been deleted since the search began.
  yield* pendingMessages(session).reverse();
  if (await store.mayMatch(token, sieve)) yield* history;
}

function searchableText({ source, text, nextStep }: Message): string {
  if (SKIPPED_SOURCES.includes(source)) return '';
  return nextStep ? `${text}\n${nextStep}` : text;
}

function snippetOf(text: string, words: string[]): string {
  const start = Math.max(0, text.search(anyWordPattern(words)) - SNIPPET.before);
  const cut = text.slice(start, start + SNIPPET.length).replace(/\p{Surrogate}/gu, '');
  return (
    (start > 0 ? '…' : '') +
    cut
      .replace(/`|\*\*/g, '')
      .replace(TABLE_RULES, ' ')
      .replace(/\s+/g, ' ')
      .trim()
  );
}
