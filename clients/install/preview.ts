import { FILE_HEADERS_ONLY, formatPatch, structuredPatch } from 'diff';

const WORD = /[^\s"'{}[\],:=]+/g;
const HIDDEN = '…';
const HIDDEN_RUN = /…(?:[\s"'{}[\],:=]+…)+/g;

/**
 * A unified diff that shows only the words in `ours`. A line that we change can also hold the person's keys, and
 * no pattern knows every key, so all of their text is hidden.
 */
export function previewOf(path: string, before: string, after: string, ours: string): string {
  const known = new Set(ours.match(WORD));
  const mask = (text: string): string =>
    text.replace(WORD, (word) => (known.has(word) ? word : HIDDEN)).replace(HIDDEN_RUN, HIDDEN);
  const patch = structuredPatch(path, path, before, after, undefined, undefined, { context: 0 });
  for (const hunk of patch.hunks)
    hunk.lines = hunk.lines.map((line) => (line.startsWith('\\') ? line : line[0] + mask(line.slice(1))));
  return formatPatch(patch, FILE_HEADERS_ONLY);
}
