import { INTERRUPT_OFFER } from '../../core/wording/activity.ts';
import { defineText } from '../kit/text.ts';

export const useActivityText = defineText({
  en: {
    activity: 'Activity',
    showActivity: 'Show the activity',
    states: { running: 'running', ok: 'done', failed: 'failed' },
    interrupt: 'Interrupt',
    interruptHint: 'Stop the agent as soon as its client allows, and pause the chat',
    interrupting: 'Interrupted: the agent has yet to stop.',
    ...INTERRUPT_OFFER.en,
  },
  zh: {
    activity: '动态',
    showActivity: '查看动态',
    states: { running: '运行中', ok: '完成', failed: '失败' },
    interrupt: '打断',
    interruptHint: '在客户端允许的最早时刻让 Agent 停下，并暂停对话',
    interrupting: '已打断，Agent 还没有停下。',
    ...INTERRUPT_OFFER.zh,
  },
});
