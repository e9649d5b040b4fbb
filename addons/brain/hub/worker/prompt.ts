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
export function promptFor(
  chat: ChatRequest,
  { isResumed, hasRules, images, language }: PromptOptions,
): string {
  const layerOf = (name: 'rules' | 'history' | 'unseen'): ResultPart[] => {
    const lines = chat[name].map(({ role, text }) =>
      name === 'rules' ? quoted(text) : `${role}:\n${quoted(text)}`,
    );
    return lines.length > 0
      ? [{ kind: 'background', text: [WORDS[name][language], ...lines].join('\n') }]
      : [];
  };
  const layers = [
    ...(hasRules ? [] : layerOf('rules')),
    ...(isResumed ? [] : layerOf('history')),
    ...layerOf('unseen'),
  ];
  if (images.length > 0)
    layers.push({ kind: 'background', text: [WORDS.images[language], ...images].join('\n') });
  return joinParts([
    ...layers,
    { kind: 'frame', text: WORDS.frame[language] },
    { kind: 'message', text: chat.current },
  ]);
}
