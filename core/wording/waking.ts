// What becomes of an OFF chat, for the panel and `pchat status`.
import type { SessionView } from '../api/views.ts';
import type { Language, Localized } from '../language.ts';

const en = {
  wakes: 'A message wakes it in its own tab.',
  wakesForYou: 'It wakes for your next message, and for nothing automatic.',
  closed: 'Its client is closed. Open the chat there, and paste the resume line.',
  cleared: 'The panel can carry it over into the chat that took its place.',
  cannot: 'This chat cannot be woken from here: paste the resume line into it.',
  resumes: (time: string) => `It goes on by itself at ${time}.`,
  retries: (time: string) => `It is tried again at ${time}.`,
  resets: (time: string) => `The limit resets at ${time}.`,
  resumesAtReset: (time: string) => `The limit resets at ${time}, and the chat goes on by itself then.`,
};

const WORDS: Localized<typeof en> = {
  en,
  zh: {
    wakes: '发一条消息，就会在原对话里唤醒它。',
    wakesForYou: '只有你的下一条消息会唤醒它，自动消息不会。',
    closed: '客户端已关闭。请在客户端里打开这个对话，再粘贴恢复语。',
    cleared: '面板可以把它接续到清空后的新对话里。',
    cannot: '这个对话无法从这里唤醒，请把恢复语粘贴到它的对话框。',
    resumes: (time) => `将在 ${time} 自动继续。`,
    retries: (time) => `将在 ${time} 重试。`,
    resets: (time) => `限额将在 ${time} 重置。`,
    resumesAtReset: (time) => `限额将在 ${time} 重置，届时自动继续。`,
  },
};

/** Nothing, for a session that is not OFF or has had no agent yet. */
export function wordWaking(
  { waking, resumesAt, failure, offReason, paused, attention }: SessionView,
  language: Language,
  timeOf: (at: number) => string,
): string[] {
  if (!waking || offReason === 'not-started') return [];
  const words = WORDS[language];
  const resetsAt = failure?.kind === 'limit' ? failure.resetsAt : undefined;
  if (resumesAt && resetsAt) return [words.resumesAtReset(timeOf(resetsAt))];
  if (resumesAt) return [words[failure ? 'retries' : 'resumes'](timeOf(resumesAt))];
  const isHeld = waking === 'wakes' && (paused || attention?.kind === 'blocked');
  return [...(resetsAt ? [words.resets(timeOf(resetsAt))] : []), words[isHeld ? 'wakesForYou' : waking]];
}
