import { splitFrontMatter } from '../text/front-matter.ts';
import { type Line, markdownLines } from '../text/markdown-lines.ts';
import type { CustomMode } from './custom.ts';

const MAX_STEPS = 20;
const STEP_CHARS = 4000;
const LABEL_CHARS = 30;

const SECOND_LEVEL = /^\s{0,3}##(?!#)\s*\S/;
const ITEM =
  /^(\s*)(?:(?:[(（]?\d{1,3}[.)、．）](?!\d)|[一二三四五六七八九十]{1,3}、|•)\s*|[-*+]\s+)(\S.*)$/s;
const RULE = /^\s*([-*_])[\s\-*_]*$/;

interface Part {
  head: string;
  lines: string[];
}

/** Each `##` heading is a step. With none, each item of the list is. Throws what is wrong with the file. */
export function parseMode(file: string, path: string, fileName: string): CustomMode {
  const { fields, body } = splitFrontMatter(file);
  const parts = partsOf(markdownLines(body));
  const [first, ...rest] = parts.map(({ head, lines }) => ({
    label: labelOf(head),
    text: lines.join('\n').trim() || head,
  }));
  if (!first) throw new Error('it has no steps: write each as a "## heading", or as an item of a list');
  if (parts.length > MAX_STEPS) throw new Error(`it has over ${MAX_STEPS} steps`);
  if ([first, ...rest].some(({ text }) => text.length > STEP_CHARS))
    throw new Error(`a step is over ${STEP_CHARS} characters`);
  const onDone = (fields.ondone ?? 'call').toLowerCase();
  if (onDone !== 'call' && onDone !== 'cycle') throw new Error('onDone must be call or cycle');
  return { name: clipped(fields.name || fileName), path, onDone, steps: [first, ...rest] };
}

function partsOf(lines: Line[]): Part[] {
  const isStep = ({ text, kind }: Line): boolean => kind !== 'code' && SECOND_LEVEL.test(text);
  if (lines.some(isStep)) return byHeadings(lines, isStep);
  const parts = byItems(lines);
  if (parts.length > 0) return parts;
  const level = [1, 2, 3, 4, 5, 6].find((each) => lines.filter((line) => line.level === each).length > 1);
  return level ? byHeadings(lines, (line) => line.level === level) : [];
}

function byHeadings(lines: Line[], isStep: (line: Line) => boolean): Part[] {
  const parts: Part[] = [];
  for (const line of lines) {
    if (isStep(line)) parts.push({ head: line.text.replace(/^[\s#]+|\s#+$/g, ''), lines: [] });
    else if (line.kind !== 'underline') parts.at(-1)?.lines.push(line.text);
  }
  return parts;
}

/** Items that are indented further than the first belong to the step above them. */
function byItems(lines: Line[]): Part[] {
  const parts: Part[] = [];
  let margin: number | undefined;
  let isUnderHeading = false;
  for (const { text, kind, level } of lines) {
    const [, indent = '', head] = (kind === 'code' || RULE.test(text) ? null : ITEM.exec(text)) ?? [];
    const depth = indent.replaceAll('\t', '    ').length;
    if (head && depth <= (margin ?? depth) + 1) {
      if (isUnderHeading) throw new Error('it has both headings and lists: each step must be a "## heading"');
      margin = Math.min(margin ?? depth, depth);
      parts.push({ head, lines: [head] });
    } else {
      isUnderHeading ||= level !== undefined && parts.length > 0 && !/^\s/.test(text);
      parts.at(-1)?.lines.push(text);
    }
  }
  return parts;
}

function labelOf(text: string): string {
  return clipped(text.replace(/[*`]/g, '').split(/[:：]/)[0]?.trim() || text);
}

function clipped(label: string): string {
  return label.length > LABEL_CHARS ? `${label.slice(0, LABEL_CHARS - 1)}…` : label;
}
