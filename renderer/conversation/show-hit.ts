import { anyWordPattern, wordsOf } from '../../core/text/search.ts';

/** Scrolls a message to the middle of the conversation, or the word that was found if that is out of view. */
export function showHit(message: HTMLElement, query: string): void {
  message.scrollIntoView({ block: 'center' });
  const scroller = message.closest('[role=log]');
  const word = firstMatch(message, anyWordPattern(wordsOf(query)))?.getBoundingClientRect();
  if (!scroller || !word) return;
  const { top, bottom, height } = scroller.getBoundingClientRect();
  if (word.top < top || word.bottom > bottom) scroller.scrollBy(0, word.top - top - height / 2);
}

function firstMatch(element: HTMLElement, pattern: RegExp): Range | undefined {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    const match = pattern.exec(node.textContent ?? '');
    if (!match) continue;
    const range = new Range();
    range.setStart(node, match.index);
    range.setEnd(node, match.index + match[0].length);
    return range;
  }
}
