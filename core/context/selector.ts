// Which playbooks a message calls for. Only that message is searched, never the history or the title.

import MiniSearch from 'minisearch';
import { adjustsWork, asksForFormat, asksToChangeSetup, isFollowUp, isQuestion } from './intent.ts';
import type { Library, Playbook, Selection, WorkingSet } from './playbook.ts';
import { isAmbiguous, isCommon, termsOf } from './terms.ts';
import { isTopic } from './topics.ts';

/** A request is at the start of a message. What follows is mostly pasted, and would match anything. */
const READ_CHARS = 600;
const MAX_CALLED = 3;
const KEPT_TERMS = 20;
/** Up to this many terms, one that matches is enough. */
const SHORT_TERMS = 8;

/** How a message is put. */
interface Manner {
  /** It reads as a remark on the task in hand. */
  followsUp: boolean;
  adjusts: boolean;
  asks: boolean;
  isShort: boolean;
}

/** What a message shares with one playbook. */
interface Overlap {
  /** The telling terms that no better playbook has explained. */
  own: string[];
  /** One of them is in its name or its keywords. */
  isNamed: boolean;
  isFirst: boolean;
  configures: boolean;
}

/** The less they share, the more plainly the message must be a task of its own. */
function isCalled({ own, isNamed, isFirst, configures }: Overlap, manner: Manner): boolean {
  const words = own.filter((term) => !isTopic(term));
  if (words.length > 1 || (configures && words.length > 0)) return true;
  if (own.some(isTopic) && (isNamed || (isFirst && !manner.asks))) return true;
  if (isNamed) return !manner.adjusts;
  const isPlainTask = manner.isShort && !manner.asks && !manner.followsUp;
  return isFirst && isPlainTask && words.some((word) => !isAmbiguous(word));
}

export function libraryOf(playbooks: Playbook[], digest: string): Library {
  const index = new MiniSearch({
    fields: ['name', 'use', 'keywords'],
    tokenize: termsOf,
    processTerm: (term) => term,
    searchOptions: { boost: { name: 3, keywords: 3 } },
  });
  index.addAll(
    playbooks.map(({ name, use, keywords }, id) => ({ id, name, use, keywords: keywords.join(' ') })),
  );

  function calledFor(text: string, manner: Manner): Playbook[] {
    const changesSetup = asksToChangeSetup(text);
    const hits = index.search(text);
    // A word that much of the shelf uses, such as the project's name, tells no playbook from another.
    const tells = (term: string): boolean =>
      !isCommon(term) &&
      hits.filter(({ queryTerms }) => queryTerms.includes(term)).length <= Math.max(2, playbooks.length / 3);
    const explained = new Set<string>();
    const called: Playbook[] = [];
    for (const { id, queryTerms, match } of hits) {
      const playbook = playbooks[id];
      if (!playbook || (playbook.configures && !changesSetup)) continue;
      const own = queryTerms.filter((term) => tells(term) && !explained.has(term));
      const isNamed = own.some((term) => match[term]?.some((field) => field !== 'use'));
      if (!isCalled({ own, isNamed, isFirst: called.length === 0, configures: playbook.configures }, manner))
        continue;
      if (called.push(playbook) === MAX_CALLED) break;
      for (const term of own) explained.add(term);
    }
    return called;
  }

  function select(message: string, before: WorkingSet | undefined): Selection {
    const text = message.slice(0, READ_CHARS);
    const terms = [...new Set(termsOf(text))];
    const followsUp = before !== undefined && isFollowUp(text);
    const called = calledFor(text, {
      followsUp,
      adjusts: followsUp && adjustsWork(text),
      asks: isQuestion(text),
      isShort: terms.length <= SHORT_TERMS,
    });
    const staying = called.filter(({ configures }) => !configures).map(({ name }) => name);
    const isOnSubject = terms.some((term) => before?.terms.includes(term));
    // "As HTML" may call for a playbook of its own, and it still belongs to the task in hand.
    const goesOn = before && (called.length === 0 ? isOnSubject || followsUp : asksForFormat(text));
    const names = [...new Set([...(goesOn ? before.names : []), ...staying])].slice(-MAX_CALLED);
    const subject = goesOn ? before.terms : terms.filter((term) => !isCommon(term)).slice(0, KEPT_TERMS);
    return { called, workingSet: names.length > 0 ? { names, terms: subject } : undefined };
  }

  return { playbooks, digest, select };
}
