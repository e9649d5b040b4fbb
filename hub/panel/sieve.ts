/** Text that is stored as it is searched for, ASCII case aside: JSON does not escape it, and it has no other case. */
const PLAIN_RUNS = /(?:(?!["\\])[ -~]|\p{Lo})+/gu;
/** A text that goes on in a file, and the two letters beyond ASCII whose lower case has an ASCII letter. */
const ALWAYS = ['"overflow":', '\u0130', '\u212a'];

/**
 * Matches the stored bytes of every message that holds all of `words`, and of few others. Words with no plain
 * part, as in Cyrillic, let everything through.
 */
export function sieveFor(words: string[]): RegExp {
  const runs = words.flatMap((word) => word.match(PLAIN_RUNS) ?? []).map(asBytes);
  const [longest = ''] = runs.sort((a, b) => b.length - a.length);
  return new RegExp([longest, ...ALWAYS.map(asBytes)].join('|'), 'i');
}

function asBytes(text: string): string {
  return Buffer.from(text).toString('hex').replace(/../g, '\\x$&');
}
