import { defineText, plural } from '../kit/text.ts';

export const useActivityText = defineText({
  en: {
    activity: 'Activity',
    showActivity: 'Show the activity',
    states: { running: 'running', ok: 'done', failed: 'failed' },
    interrupt: 'Interrupt',
    interruptHint: 'Stop the agent as soon as its client allows, and pause the chat',
    interrupting: 'Interrupted: the agent has yet to stop.',
    stillWorking: (count: number) => `Paused. ${plural(count, 'agent')} still at work.`,
    interruptAll: 'Interrupt too',
    interrupted: (stopped: number, atTool: number, atReport: number) =>
      [
        stopped && `${stopped} stopped.`,
        atTool && `${atTool} will stop before the next tool.`,
        atReport && `${atReport} will work on until the next report.`,
      ]
        .filter(Boolean)
        .join(' '),
  },
  zh: {
    activity: '动态',
    showActivity: '查看动态',
    states: { running: '运行中', ok: '完成', failed: '失败' },
    interrupt: '打断',
    interruptHint: '在客户端允许的最早时刻让 Agent 停下，并暂停对话',
    interrupting: '已打断，Agent 还没有停下。',
    stillWorking: (count: number) => `已暂停。还有 ${count} 个 Agent 在工作。`,
    interruptAll: '一并打断',
    interrupted: (stopped: number, atTool: number, atReport: number) =>
      [
        stopped && `${stopped} 个已停下。`,
        atTool && `${atTool} 个会在下一个工具之前停下。`,
        atReport && `${atReport} 个会继续工作到下一次汇报。`,
      ]
        .filter(Boolean)
        .join(''),
  },
});
