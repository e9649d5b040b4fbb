// The controls that the panel and the tray both have.
import type { Localized } from '../language.ts';

const en = {
  product: 'Persistent Chat',
  autocontinue: 'Autocontinue',
  interval: 'Interval',
  continueNow: 'Continue now',
  paused: 'Paused',
  pauseAll: 'Pause all',
  resumeAll: 'Resume all',
  allPaused: 'All is paused. Triggers hold their events, no run starts, and new chats begin paused.',
  repair: 'Repair',
  openProject: (client: string) => `Open in ${client}`,
  end: 'End chat',
  endTitle: (title: string) => `End “${title}”?`,
  endBody: 'The agent is told to stop waiting, and the chat takes no more messages. Its history stays.',
};

export const CONTROL_LABELS: Localized<typeof en> = {
  en,
  zh: {
    product: '可持续对话',
    autocontinue: '自动续跑',
    interval: '间隔',
    continueNow: '立即继续',
    paused: '已暂停',
    pauseAll: '全部暂停',
    resumeAll: '全部恢复',
    allPaused: '已全部暂停。触发器会暂存事件，不会启动运行，新对话也从暂停状态开始。',
    repair: '修复',
    openProject: (client) => `在 ${client} 中打开`,
    end: '结束对话',
    endTitle: (title) => `结束「${title}」？`,
    endBody: 'Agent 会停止等待，这个对话不再接收消息。历史记录会保留。',
  },
};
