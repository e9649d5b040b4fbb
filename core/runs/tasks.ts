export const MAX_TASKS = 100;

const ITEM = /^(?:[-*+•]\s+|\d+[.)]\s+|\d+、\s*|(?=\[[ xX]\]\s))(?:\[([ xX])\]\s*)?/;
const FENCE = /^\s*(```|~~~)/;
const HEADING = /^#+\s/;

/**
 * The tasks in a text: the open items of its list or, if it has none, its lines. Indented lines and code
 * stay with the line above. What stands around a list goes with each of its tasks.
 */
export function splitTasks(text: string): string[] {
  const lines = text.replace(/^\uFEFF/, '').split(/\r\n?|\n/);
  const margin = lines.find((line) => line.trim())?.search(/\S/) ?? 0;
  const blocks: string[] = [];
  let isInCode = false;
  for (const line of lines) {
    const isFence = FENCE.test(line);
    const goesOn = isInCode || isFence || !line.trim() || line.search(/\S/) > margin;
    blocks.push(goesOn && blocks.length > 0 ? `${blocks.pop()}\n${line}` : line);
    if (isFence) isInCode = !isInCode;
  }
  const parts = blocks.map((block) => block.trim()).filter(Boolean);
  const items = parts.filter((part) => ITEM.test(part));
  if (items.length === 0) return parts;
  const context = parts.filter((part) => !ITEM.test(part) && (!HEADING.test(part) || part.includes('\n')));
  return items
    .filter((item) => !ITEM.exec(item)?.[1]?.trim())
    .map((item) => item.replace(ITEM, ''))
    .filter(Boolean)
    .map((task) => [task, ...context].join('\n\n'));
}

const TITLE_CHARS = 80;

export function titleOf(task: string): string {
  return task.trim().split('\n', 1).join('').slice(0, TITLE_CHARS).trim();
}
