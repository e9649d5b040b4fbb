// What is approved is what was shown. So a request's text is shown whole, or it is marked as cut.
import { LIMITS } from '../limits.ts';
import { visibleCommand, visibleText } from '../text/visible.ts';
import { MASK, withoutSecrets } from '../text/without-secrets.ts';
import type { Asked, Decision, Shown } from './request.ts';

const LINE_CHARS = 200;
const MAX_QUESTIONS = 20;
const MAX_OPTIONS = 50;
/** Read past the limit, so that no secret is cut in two before it is masked. */
const MARGIN_CHARS = 16_000;

/** None of these means anything to a shell inside a word. */
const KEY_CHARACTERS = /^[\w+/=.,~@%:#!^-]+$/;

/**
 * `text` with its secrets masked, where a mask hides nothing but one run of key characters. The result is built
 * from `text` itself, so that holds whatever the general mask has taken for a secret.
 */
export function maskLiterals(text: string, known: readonly string[] = []): string {
  const [first = '', ...pieces] = withoutSecrets(text, known).split(MASK);
  let [shown, at] = [text.slice(0, first.length), first.length];
  for (const [place, piece] of pieces.entries()) {
    const next = place < pieces.length - 1 ? text.indexOf(piece, at + 1) : text.length - piece.length;
    if (next < at) break;
    const hidden = text.slice(at, next);
    // In `TOKEN= ./script`, what follows the space is a command.
    const mayBeCommand = /\S=[ \t]+["']?$/.test(text.slice(Math.max(0, at - 30), at));
    const isLiteral = KEY_CHARACTERS.test(hidden) && !mayBeCommand;
    at = next + piece.length;
    shown += (isLiteral ? MASK : hidden) + text.slice(next, at);
  }
  return shown + text.slice(at);
}

const VISIBLE: Record<Asked['format'], (text: string) => string> = {
  command: visibleCommand,
  json: visibleCommand,
  diff: (text) => visibleCommand(text.replaceAll('\r\n', '\n')),
  markdown: visibleText,
};

/** The form in which every surface gets a request. `secrets` are masked whatever they look like. */
export function shownOf(asked: Asked, secrets: readonly string[]): Shown {
  const { kind, format, questions, canAnswer = true } = asked;
  let room: number = LIMITS.requestChars;
  let cut = asked.cut ?? false;
  const show = (text: string, visible = visibleText): string => {
    const masked = maskLiterals(text.slice(0, room + MARGIN_CHARS), secrets);
    const kept = text.length > room ? masked.slice(0, room) : masked;
    cut ||= text.length > room;
    room = Math.max(0, room - text.length);
    return visible(kept);
  };
  const first = <Item>(items: Item[], count: number): Item[] => {
    cut ||= items.length > count;
    return items.slice(0, count);
  };

  const shownQuestions = first(questions ?? [], MAX_QUESTIONS).map((each) => ({
    question: show(each.question),
    header: each.header && show(each.header),
    multiple: each.multiple,
    options: first(each.options ?? [], MAX_OPTIONS).map(({ label, description }) => ({
      label: show(label),
      description: description && show(description),
    })),
  }));
  const always = asked.always && show(asked.always, visibleCommand);
  const detail = show(asked.detail, VISIBLE[format]);
  const line = (text: string): string =>
    oneLine(visibleCommand(maskLiterals(text.slice(0, MARGIN_CHARS), secrets)));
  return {
    kind,
    tool: line(asked.tool),
    summary: asked.summary ? line(asked.summary) : oneLine(detail),
    detail,
    format,
    questions: questions && shownQuestions,
    always: (canAnswer && !cut && always) || undefined,
    canAnswer,
    cut: cut || undefined,
  };
}

/** Says so when there is more. */
export function oneLine(text: string): string {
  const whole = text.trim();
  const line = whole.slice(0, LINE_CHARS).split('\n', 1)[0] ?? '';
  // A copy, since a slice would keep the whole text in memory.
  return [...line, ...(line.length < whole.length ? '…' : '')].join('');
}

/** The person chose among the labels as shown, and the client knows them as it gave them. */
export function withGivenLabels(decision: Decision, shown: Shown, asked: Asked): Decision {
  const answers = decision.answers?.map((chosen, at) =>
    chosen.map((answer) => {
      const place = shown.questions?.[at]?.options.findIndex(({ label }) => label === answer) ?? -1;
      return asked.questions?.[at]?.options?.[place]?.label ?? answer;
    }),
  );
  return { ...decision, answers };
}
