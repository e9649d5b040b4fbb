// How a need reads on a channel.
import { CARD_WORDS, type Card, cardFacts } from '../goals/card.ts';
import type { Language } from '../language.ts';
import type { Question, RequestView } from '../requests/request.ts';
import { LOOKALIKE } from '../session/controls.ts';
import { countQueuedByPerson } from '../session/message.ts';
import { CONFLICT, type Need, needsOf } from '../session/needs.ts';
import { isAnswer } from '../session/person.ts';
import { REASON_CHARS } from '../session/report.ts';
import type { Session } from '../session/session.ts';
import { onceResumed } from '../session/state.ts';
import { dotted } from '../wording/labels.ts';
import { REQUEST_WORDS } from '../wording/requests.ts';
import type { Button, Content, Progress } from './post.ts';
import { CHANNEL_WORDS, type ChannelWords } from './words.ts';

/** Longer options are listed in the message, since a phone cuts a button short. */
const LABEL_CHARS = 30;

export interface OpenNeed extends Need {
  /** Starts with the token, and is never that of a later need. */
  id: string;
  /** A request may have none. */
  session: Session | undefined;
  request?: RequestView;
}

export const NO_PROGRESS: Progress = { answers: [], picked: [] };

/** Without its requests, and without what a message in its queue will settle. */
export function sessionNeeds(session: Session): OpenNeed[] {
  const isAnswered = (): boolean => Object.values(session.queue).some((each) => isAnswer(session, each));
  return needsOf({ ...session, ...onceResumed(session), queued: countQueuedByPerson(session) })
    .filter(({ kind }) => kind !== 'request' && !(kind === 'question' && isAnswered()))
    .map((need) => {
      const mark = (need.kind === 'question' && session.attention?.id) || need.since;
      return { ...need, session, id: `${session.token} ${need.kind} ${mark}` };
    });
}

/** Its `reason` says nothing of the input. */
export function requestNeed(request: RequestView, session: Session | undefined): OpenNeed {
  const reason = { en: REQUEST_WORDS.en.needs[request.kind], zh: REQUEST_WORDS.zh.needs[request.kind] };
  const id = `${request.token ?? '-'} ${request.id}`;
  return { kind: 'request', since: request.createdAt, reason, id, session, request };
}

/** A chat and its project. */
export function chatName({
  title,
  planLabel,
  workspace,
}: Pick<Session, 'title' | 'planLabel' | 'workspace'>): string {
  return dotted(title, planLabel, workspace?.split(/[\\/]/).findLast(Boolean));
}

function nameOf({ session, request }: OpenNeed): string {
  return chatName(
    session ?? { title: request?.client ?? '', planLabel: null, workspace: request?.workspace ?? null },
  );
}

/** The question that the person is at, where it can be answered from a channel. */
export function questionOf(
  { kind, session, request }: OpenNeed,
  { answers }: Progress,
): Question | undefined {
  if (request) return request.canAnswer && !request.cut ? request.questions?.[answers.length] : undefined;
  if (kind !== 'question' || !session?.attention) return undefined;
  const { reason, options = [], multiple } = session.attention;
  return { question: reason, options: options.map((label) => ({ label })), multiple };
}

export function canWake(session: Session | undefined): boolean {
  return !!session?.wakeable && session.offReason !== 'cleared';
}

export function presentAlert(need: OpenNeed, language: Language): Content {
  const label = CHANNEL_WORDS[language].kinds[need.kind];
  return {
    title: `${label}: ${need.session?.title ?? need.request?.client}`,
    text: need.reason[language] || label,
  };
}

export function presentNeed(
  need: OpenNeed,
  language: Language,
  { card, progress = NO_PROGRESS }: { card?: Card | null; progress?: Progress },
): Content {
  const words = CHANNEL_WORDS[language];
  const title = `${words.kinds[need.kind]}: ${nameOf(need)}`;
  const question = questionOf(need, progress);
  if (need.request && !question) return { title, ...presentRequest(need.request, language) };

  const reason = need.reason[language];
  // Without its last word, which may be half of a secret, and so escape the mask.
  const text =
    reason.length === REASON_CHARS ? `${reason.replace(/[!-~]{1,200}$/, '')}\n${words.cut}` : reason;
  if (question && need.request) {
    const count = need.request.questions?.length ?? 1;
    const { buttons, ...choices } = presentChoices(question, progress, words);
    const place = count > 1 && `${progress.answers.length + 1}/${count}`;
    return {
      title,
      text: dotted(place, question.question),
      ...choices,
      buttons: [...buttons, button('deny', words)],
    };
  }
  if (question) return { title, text, ...presentChoices(question, progress, words) };
  if (need.kind === 'off')
    return {
      title,
      text,
      note: canWake(need.session) ? words.wakeDoes : `${words.wakeDoes} ${words.cannotWake}`,
      buttons: [button('wake', words)],
    };
  const { attention, slowTool } = need.session ?? {};
  if (slowTool?.since === need.since) return { title, text, buttons: [button('interrupt', words)] };
  if (need.reason === CONFLICT || attention?.cause === LOOKALIKE) return { title, text, note: words.inPanel };
  const summary = card ? `${text}\n\n${cardSummary(card, language)}` : text;
  return { title, text: summary, buttons: [button('resume', words)] };
}

/** Several at once. A button brings up that chat's own message. */
export function presentTogether(needs: OpenNeed[], language: Language): Content {
  const words = CHANNEL_WORDS[language];
  const chats = [...new Set(needs.flatMap(({ session }) => session ?? []))];
  return {
    title: words.together(chats.length),
    text: needs.map((need) => `${words.kinds[need.kind]}: ${nameOf(need)}`).join('\n'),
    buttons: chatButtons(chats, 'open'),
  };
}

/** Chats of the same name are numbered in order of creation. */
export function chatButtons(chats: Session[], action: 'open' | 'route'): Button[] {
  return chats.map((chat) => {
    const name = chatName(chat);
    const alike = chats.filter((each) => chatName(each) === name).sort((a, b) => a.createdAt - b.createdAt);
    return {
      label: alike.length > 1 ? `${alike.indexOf(chat) + 1}. ${name}` : name,
      action,
      value: chat.token,
    };
  });
}

export function button(action: keyof ChannelWords['buttons'], words: ChannelWords): Button {
  return { label: words.buttons[action], action };
}

function presentChoices({ options, multiple }: Question, { picked }: Progress, words: ChannelWords) {
  const isListed = options.some(({ label, description }) => description || label.length > LABEL_CHARS);
  const numbered = (text: string, index: number): string => (isListed ? `${index + 1}. ${text}` : text);
  const buttons = options.map(({ label }, index): Button => {
    const tick = picked.includes(index) ? '✓ ' : '';
    return { label: tick + numbered(label.trim() || '…', index), action: 'option', value: `${index}` };
  });
  const list = options.map(({ label, description }, index) => numbered(dotted(label, description), index));
  const takesSeveral = multiple && options.length > 0;
  return {
    code: isListed ? list.join('\n') : undefined,
    note: takesSeveral ? words.chooseSeveral : words.replyToAnswer,
    buttons: takesSeveral ? [...buttons, button('submit', words)] : buttons,
  };
}

function presentRequest(request: RequestView, language: Language): Content {
  const words = CHANNEL_WORDS[language];
  const { kind, tool, summary, detail, always, canAnswer, cut } = request;
  const lead = dotted(
    REQUEST_WORDS[language].needs[kind],
    tool,
    !detail.startsWith(summary.replace(/…$/, '')) && summary,
  );
  const shown = { text: always ? `${lead}\n${words.alwaysAdds(always)}` : lead, code: detail };
  if (!canAnswer) return { ...shown, note: words.inClient };
  if (cut)
    return {
      ...shown,
      note: `${words.tooLongToAllow} ${words.replyToDeny}`,
      buttons: [button('deny', words)],
    };
  const actions = always ? (['allow', 'always', 'deny'] as const) : (['allow', 'deny'] as const);
  return { ...shown, note: words.replyToDeny, buttons: actions.map((action) => button(action, words)) };
}

function cardSummary(card: Card, language: Language): string {
  const words = CARD_WORDS[language];
  return [
    ...card.runs.map(({ command, outcome }) => `${command}: ${words.run[outcome]}`),
    ...(card.files > 0 ? [words.changes(card.files)] : []),
    ...cardFacts(card, language).map(([label, value]) => `${label}: ${value}`),
  ].join('\n');
}
