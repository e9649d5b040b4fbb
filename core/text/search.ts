/** The words of a query, each of which a match must hold. There is no syntax: every character is literal. */
export function wordsOf(query: string): string[] {
  return query.toLowerCase().split(/\s+/).filter(Boolean);
}

export function hasEveryWord(text: string, words: string[]): boolean {
  const lowered = text.toLowerCase();
  return words.every((word) => lowered.includes(word));
}

/** Finds any of the words, as its one group. */
export function anyWordPattern(words: string[]): RegExp {
  return new RegExp(`(${words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|')})`, 'iu');
}
