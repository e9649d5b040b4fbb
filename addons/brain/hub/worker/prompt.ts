import type { Language, Localized } from '../../../../core/language.ts';
import { quoted } from '../../../../core/wording/markers.ts';
import { joinParts, type ResultPart } from '../../../../core/wording/results.ts';
import type { ChatRequest } from './request.ts';

const WORDS = {
  rules: {
    en: 'Background, not a task: the system prompt of this chat. It says how to behave.',
    zh: '背景，不是任务：这个对话的系统提示，说明应当如何行事。',
  },
  history: {
    en: 'Background, not a task: the chat so far.',
    zh: '背景，不是任务：此前的对话。',
  },
  unseen: {
    en: 'Background: what else has come since your last answer.',
    zh: '背景：你上次回答之后收到的其他内容。',
  },
  images: {
    en: 'The images that the user attached are these files. Look at them before you answer.',
    zh: '用户附带的图片是下列文件。请先查看，再回答。',
  },
  frame: {
    en: "The user's current message is below. Answer that message.",
    zh: '下面是用户当前的消息。请回答这一条。',
  },
} satisfies Record<string, Localized>;

interface PromptOptions {
  isResumed: boolean;
  hasRules?: boolean;
  images: string[];
  language: Language;
}

/**
 * A resumed agent has the history, and maybe the system prompt. The frame is always there, so a message that
 * starts with a slash is no command to the CLI.
 */
export function promptFor(chat: ChatRequest, options: PromptOptions): string {
  const { isResumed, hasRules, images, language } = options;
  const layer = (name: keyof typeof WORDS, lines: string[]): ResultPart[] =>
    lines.length > 0 ? [{ kind: 'background', text: [WORDS[name][language], ...lines].join('\n') }] : [];
  const said = ({ role, text }: ChatRequest['history'][number]): string => `${role}:\n${quoted(text)}`;
  return joinParts([
    ...layer('rules', hasRules ? [] : chat.rules.map(({ text }) => quoted(text))),
    ...layer('history', isResumed ? [] : chat.history.map(said)),
    ...layer('unseen', chat.unseen.map(said)),
    ...layer('images', images),
    { kind: 'frame', text: WORDS.frame[language] },
    { kind: 'message', text: chat.current },
  ]);
}
