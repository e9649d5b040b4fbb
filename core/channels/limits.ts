import { visibleText } from '../text/visible.ts';
import type { Content } from './post.ts';
import type { Limits } from './services.ts';
import type { ChannelWords } from './words.ts';

const TITLE_CHARS = 150;
const NOTE_CHARS = 250;
/** For the title, the note, the warning of a repeat, and the lines between them. */
const RESERVED_CHARS = TITLE_CHARS + NOTE_CHARS + 100;
/** Far more than is shown, so that no secret is cut in two before it is masked. */
const READ_CHARS = 30_000;

/** At most `length` characters, never ending in half of one. */
export function clip(text: string, length: number, mark = '…'): string {
  if (text.length <= length) return text;
  return text.slice(0, Math.max(0, length - mark.length)).replace(/\p{Surrogate}$/u, '') + mark;
}

/** `content`, masked and within a service's limits. What is not shown in full cannot be allowed. */
export function withinLimits(
  content: Content,
  limits: Limits,
  mask: (text: string) => string,
  words: ChannelWords,
): Content {
  // A service refuses a whole message for half a character.
  const read = (given = ''): string =>
    visibleText(mask(given.slice(0, READ_CHARS))).replace(/\p{Surrogate}/gu, '\ufffd');
  const [text, code] = [read(content.text), read(content.code)];
  const room = limits.text - RESERVED_CHARS;
  const shownCode = clip(code, Math.max(room - text.length, room >> 1), `\n${words.cut}`);
  const shownText = clip(text, room - shownCode.length, `\n${words.cut}`);
  const isWhole = shownText === text && shownCode === code && (content.code ?? '').length <= READ_CHARS;

  const offered = content.buttons ?? [];
  const buttons = offered.filter(({ action }) => isWhole || (action !== 'allow' && action !== 'always'));
  const note =
    buttons.length < offered.length ? [words.tooLongToAllow, content.note].join(' ') : content.note;
  // The last two are the ones such as Send and Discard.
  if (buttons.length > limits.buttons) buttons.splice(limits.buttons - 2, buttons.length - limits.buttons);
  return {
    title: content.title && clip(read(content.title), TITLE_CHARS),
    text: shownText,
    code: shownCode || undefined,
    note: note && clip(read(note), NOTE_CHARS),
    buttons: buttons.length
      ? buttons.map((each) => ({ ...each, label: clip(read(each.label), limits.label) }))
      : undefined,
  };
}
