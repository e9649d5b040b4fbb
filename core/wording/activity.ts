import type { StopsAt } from '../api/activity.ts';
import { type Language, type Localized, plural } from '../language.ts';
import { HOOK_MARKER } from './to-agent.ts';

export const INTERRUPTED: Localized = {
  en: `${HOOK_MARKER} The user has interrupted you. Run no more tools: say where you stopped, with wait_for_user_input.`,
  zh: `${HOOK_MARKER} 用户打断了你。不要再运行其他工具：请用 wait_for_user_input 说明你停在了哪里。`,
};

/** The reason with which its open requests are denied. */
export const STOPPED_BY_USER: Localized = { en: 'Interrupted: stop working.', zh: '已打断：请停止工作。' };

/** It names no input, since alerts carry it to other services. */
export function wordSlowTool(name: string): Localized {
  return { en: `${name} has been running unusually long`, zh: `${name} 运行得异常久` };
}

export const STOPS_AT: Record<StopsAt, Localized> = {
  idle: { en: 'Paused. The agent was not working.', zh: '已暂停。Agent 没有在工作。' },
  now: { en: 'Paused, and the agent has been stopped.', zh: '已暂停，Agent 已停下。' },
  'next-tool': {
    en: 'Paused. The agent stops before its next tool; one that is running finishes first.',
    zh: '已暂停。Agent 会在下一个工具之前停下；正在运行的工具会先跑完。',
  },
  'next-wait': {
    en: 'Paused. No hook reaches this chat, so the agent works on until it reports. To stop it sooner, use its client.',
    zh: '已暂停。这个对话没有钩子，Agent 会继续工作到下一次汇报。想更早停下，请在它的客户端里操作。',
  },
};

/** What follows Pause all while agents are at work. */
export const INTERRUPT_OFFER = {
  en: {
    stillWorking: (count: number) => `Paused. ${plural(count, 'agent')} still at work.`,
    interruptAll: 'Interrupt too',
  },
  zh: {
    stillWorking: (count: number) => `已暂停。还有 ${count} 个 Agent 在工作。`,
    interruptAll: '一并打断',
  },
};

export function wordInterrupted(answers: { stops: StopsAt }[], language: Language): string {
  const part = (when: StopsAt[], words: Localized): string[] => {
    const count = answers.filter(({ stops }) => when.includes(stops)).length;
    return count > 0 ? [`${count} ${words[language]}`] : [];
  };
  return [
    ...part(['now', 'idle'], { en: 'stopped.', zh: '个已停下。' }),
    ...part(['next-tool'], { en: 'will stop before the next tool.', zh: '个会在下一个工具之前停下。' }),
    ...part(['next-wait'], { en: 'will work on until the next report.', zh: '个会继续工作到下一次汇报。' }),
  ].join(language === 'en' ? ' ' : '');
}
