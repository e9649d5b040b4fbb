import type { Localized } from '../language.ts';

/** What the person pastes into a chat to start the loop there. */
export const START_PROMPT: Localized = {
  en: 'Start a persistent chat: call select_conversation of the persistent-chat server, then report to me with wait_for_user_input after each piece of work.',
  zh: '开启持久对话：先调用 persistent-chat 的 select_conversation，之后每完成一段工作，就用 wait_for_user_input 向我汇报。',
};

/** What the person pastes into a chat to bring it into one particular session. */
export const RESUME_PROMPT: Localized<(token: string) => string> = {
  en: (token) =>
    `Continue persistent chat ${token}: call select_conversation with that pchat-token, then wait_for_user_input.`,
  zh: (token) =>
    `继续持久对话 ${token}：用这个 pchat-token 调用 select_conversation，然后调用 wait_for_user_input。`,
};

/** Fills Cursor's chat box with `text`. It never sends by itself. */
export function cursorPromptLink(text: string): string {
  return `cursor://anysphere.cursor-deeplink/prompt?text=${encodeURIComponent(text)}`;
}
