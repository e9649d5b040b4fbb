import { splitFrontMatter } from '../text/front-matter.ts';
import { markdownLines } from '../text/markdown.ts';
import type { CustomMode } from './custom.ts';

const MAX_STEPS = 20;
const STEP_CHARS = 4000;
const LABEL_CHARS = 30;

const HEADING = /^ {0,3}##(?!#)\s*(\S.*)$/s;
const ITEM = /^(?:\d+[.)、．]\s*|[-*+]\s+)(.+)$/s;

/** Each `##` heading is a step. With none, each item of the list is. Throws what is wrong with the file. */
export function parseMode(file: string, path: string, fileName: string): CustomMode {
  const { fields, body } = splitFrontMatter(file);
  const lines = markdownLines(body);
  const byHeadings = lines.some(({ text, fenced }) => !fenced && HEADING.test(text));
  const parts: { head: string; lines: string[] }[] = [];
  for (const { text, fenced } of lines) {
    const head = fenced ? undefined : (byHeadings ? HEADING : ITEM).exec(text)?.[1]?.trim();
    if (head) parts.push({ head, lines: byHeadings ? [] : [head] });
    else parts.at(-1)?.lines.push(text.trimEnd());
  }
  const [first, ...rest] = parts.map(({ head, lines: own }) => ({
    label: labelOf(head),
    text: own.join('\n').trim() || head,
  }));
  if (!first) throw new Error('it has no steps: write each as a "## heading", or as an item of a list');
  if (parts.length > MAX_STEPS) throw new Error(`it has over ${MAX_STEPS} steps`);
  if ([first, ...rest].some(({ text }) => text.length > STEP_CHARS))
    throw new Error(`a step is over ${STEP_CHARS} characters`);
  const onDone = (fields.ondone ?? 'call').toLowerCase();
  if (onDone !== 'call' && onDone !== 'cycle') throw new Error('onDone must be call or cycle');
  return { name: labelOf(fields.name || fileName), path, onDone, steps: [first, ...rest] };
}

function labelOf(text: string): string {
  const label = text.replace(/[*`]/g, '').split(/[:：]/)[0]?.trim() || text;
  return label.length > LABEL_CHARS ? `${label.slice(0, LABEL_CHARS - 1)}…` : label;
}
