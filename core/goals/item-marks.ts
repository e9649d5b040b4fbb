// How people mark an item of a checklist. Only a tick, or a word that means done and nothing else, is done.

export type State = 'done' | 'open';

/** A state, and the text that is left without its mark. */
export interface Marked {
  state: State;
  text: string;
}

const TICK = '[✅☑✔✓☒√🗹]|:(?:white_check_mark|heavy_check_mark|ballot_box_with_check):';
const EMPTY_BOX = '[☐⬜□🔲🔳◻]';
const UNDER_WAY =
  '[🚧⏳⌛🔄🔁❌❎✗✘✖⛔🚫🛑⏸🔜⭕]|:(?:construction|hourglass\\w{0,15}|x|white_large_square|arrows_counterclockwise):';
const DONE_WORDS = 'done|completed?|finished|已完成|完成';
const OPEN_WORDS =
  'to[ -]?do|doing|wip|tbd|in[ -]progress|in review|not (?:yet|started|done|finished|completed?)|incomplete|unfinished|pending|blocked|on hold|partial(?:ly)?|skip(?:ped)?|deferred|backlog|remaining|ongoing|untested|' +
  '待(?:办|开始|开发|完成|处理|测试|验收|确认|定)|未(?:开始|开发|实现|完成|测试|验证|通过)|(?:进行|开发|测试|处理|计划)中|剩余(?:工作|任务)?|部分完成|阻塞|跳过|搁置|暂缓';

const pattern = (source: string, flags = ''): RegExp => new RegExp(source, `iu${flags}`);
const boxed = (inside: string): string => `[\\[［【]\\s{0,3}(?:${inside})\\s{0,3}[\\]］】]`;

const TICKED = `${boxed(`[xｘ]|${TICK}|${DONE_WORDS}`)}(?!\\()|${TICK}`;
const UNTICKED = `${boxed('\\s')}|${EMPTY_BOX}`;
const MARK = `${TICKED}|${UNTICKED}|${boxed(`[-~/]|${UNDER_WAY}|${OPEN_WORDS}`)}|${UNDER_WAY}`;
/** At the start, brackets around any one character but a digit are a box, unless they are a link. */
const FIRST_MARK = `${MARK}|${boxed('[^\\d\\]］】]?|\\d{1,3}%')}(?!\\()|[(（][ x][)）]|(?:todo|done|待办)[:：]`;

const LEADING = pattern(`^((?:[*_~\`]|<\\w{1,9}>){0,4})\\s{0,3}(${FIRST_MARK})`);
const TRAILING = pattern(
  `(?<!\\w(?=\\[))(?:${MARK})(?:\\s?(?:${DONE_WORDS}|${OPEN_WORDS}))?(?=[\\s*_.。)）]{0,4}$)`,
);
const INNER_BOX = pattern(`(?<![\\w\\]])(?:${boxed('\\s|x')}|${EMPTY_BOX}|☑)(?![([])`, 'g');
const SECOND_MARK = pattern(`^(?:${MARK})`);
const ANY_MARK = pattern(MARK, 'g');
const IS_TICK = pattern(`^(?:${TICKED}|[(（]x[)）]|done)`);
const WORD = pattern(`^[^\\p{L}\\d]{0,8}(?:(${DONE_WORDS})|${OPEN_WORDS})[^\\p{L}\\d?？]{0,8}$`);
const ANY_WORD = pattern(`${OPEN_WORDS}|${DONE_WORDS}|open|legend|图例|说明|状态|表示`, 'g');
const DOUBT = pattern(`(?<![a-z])(?:${OPEN_WORDS})(?![a-z])|^[^\\p{L}\\d]{1,8}\\d{1,2}%`);
const HEDGE = /\b(?:not|only|except|but|needs?|mostly|almost)\b|[待未仅?？]/i;
const SEPARATOR = /[:：—–→(（]\s?(?![a-z_]+:)| - /;
const CODE = /`[^`]*`/g;

const stateOfMark = (mark: string): State => (IS_TICK.test(mark) ? 'done' : 'open');
const marksIn = (text: string, marks = ANY_MARK): State[] =>
  (text.replace(CODE, '').match(marks) ?? []).map(stateOfMark);

/** Done only if all of them are. */
export function together(states: (State | undefined)[]): State | undefined {
  return states.includes('open') ? 'open' : states.find(Boolean);
}

/** `[x] text`, also in bold. A second mark, or an empty box further on, keeps it open. */
export function leadingMark(written: string): (Marked & { isBox: boolean }) | undefined {
  const [whole, emphasis = '', mark = ''] = LEADING.exec(written) ?? [];
  if (!whole || whole === '`[]') return undefined;
  const rest = written.slice(whole.length);
  const text = (emphasis ? rest.replace(emphasis.replaceAll('<', '</'), '') : rest).trim();
  const second = SECOND_MARK.exec(text)?.[0];
  const others = [second ? stateOfMark(second) : undefined, ...marksIn(text, INNER_BOX)];
  const state = others.includes('open') ? 'open' : stateOfMark(mark);
  return { state, text, isBox: /^[[［【]/.test(mark) };
}

/** `text ✅`, or `text: ⏳ why`. In an item of a list also `text (in progress)`, and a box anywhere. */
export function laterMark(written: string, isListed: boolean): Marked | undefined {
  const [name = '', ...remarks] = written.replace(CODE, (code) => '`'.repeat(code.length)).split(SEPARATOR);
  const said = together(
    remarks.map(
      (remark) => hedged(statusOf(remark.trim()), remark) ?? (isListed ? wordState(remark) : undefined),
    ),
  );
  const last = TRAILING.exec(written);
  const boxes = isListed || said ? marksIn(written, INNER_BOX) : [];
  if (!said && !last && boxes.length === 0) return undefined;
  const state = together([said, ...boxes, ...marksIn(written)]) ?? 'open';
  const text =
    said && boxes.length === 0
      ? written.slice(0, name.length)
      : written.slice(0, last?.index).replace(INNER_BOX, '').replaceAll('  ', ' ');
  return { state, text: text.trim() };
}

/** A cell or a remark that starts or ends with a mark. `✅ partly` is not done. */
export function statusOf(text: string): State | undefined {
  const first = leadingMark(text);
  if (!first && !TRAILING.test(text)) return undefined;
  return DOUBT.test(text) ? 'open' : together([first?.state, ...marksIn(text)]);
}

/** For a text that gives a state and names nothing: `✅ not tested` and `✅ web only` are open. */
export function hedged(state: State | undefined, text: string): State | undefined {
  return state && HEDGE.test(text) ? 'open' : state;
}

/** What the boxes anywhere in it say. */
export function boxesState(text: string): State | undefined {
  return together(marksIn(text, INNER_BOX));
}

/** A text that is one word for a state, such as `Done` or `待开始`. */
export function wordState(text: string): State | undefined {
  const found = WORD.exec(text);
  return found ? (found[1] ? 'done' : 'open') : undefined;
}

export function withoutMarks(text: string): string {
  return text.replace(ANY_MARK, '').trim();
}

/** Whether it has only marks and their meanings. */
export function namesNothing(text: string): boolean {
  return !/[\p{L}\d]/u.test(withoutMarks(text).replace(ANY_WORD, ''));
}

/** `✅ done, ⏳ in progress` */
export function isLegend(text: string): boolean {
  return new Set(marksIn(text)).size > 1 && namesNothing(text);
}
