// What the panel, the tray and an export call a session's state, the parts of a conversation and the controls.

import type { Badge } from '../api/views.ts';
import type { Localized } from '../language.ts';
import type { Message } from '../session/message.ts';

const messagesInEnglish = {
  sources: {
    user: 'You',
    script: 'From a script',
    agent: 'Agent',
    auto: 'Autocontinue',
    keepalive: 'Keep-alive',
    verifier: 'Verifier',
    event: 'Event',
    system: 'Note',
  } satisfies Record<Message['source'], string>,
  receipts: { queued: 'Queued', sent: 'Sent', delivered: 'Delivered', withdrawn: 'Withdrawn' },
  round: (round: number) => `Round ${round}`,
  image: 'Attached image',
};

export const MESSAGE_LABELS: Localized<typeof messagesInEnglish> = {
  en: messagesInEnglish,
  zh: {
    sources: {
      user: '你',
      script: '来自脚本',
      agent: 'Agent',
      auto: '自动续跑',
      keepalive: '保活',
      verifier: '验收',
      event: '事件',
      system: '提示',
    },
    receipts: { queued: '排队中', sent: '已发出', delivered: '已送达', withdrawn: '已撤回' },
    round: (round) => `第 ${round} 轮`,
    image: '附带的图片',
  },
};

export const BADGE_LABELS: Localized<Record<Badge, string>> = {
  en: {
    auto: 'Auto',
    waiting: 'Waiting',
    working: 'Working',
    off: 'OFF',
    request: 'Request',
    question: 'Question',
    done: 'Done',
    blocked: 'Blocked',
    ended: 'Ended',
    queued: 'Queued',
    crashed: 'Crashed',
    stopped: 'Stopped',
    sleeping: 'Sleeping',
    merging: 'Merging',
    merged: 'Merged',
    kept: 'Kept',
    discarded: 'Discarded',
  },
  zh: {
    auto: '续跑',
    waiting: '挂起',
    working: '保活',
    off: 'OFF',
    request: '待批准',
    question: '提问',
    done: '已完成',
    blocked: '受阻',
    ended: '已结束',
    queued: '排队中',
    crashed: '已崩溃',
    stopped: '已停止',
    sleeping: '休眠中',
    merging: '合并中',
    merged: '已合并',
    kept: '已保留',
    discarded: '已丢弃',
  },
};

/** Joins the parts that exist with a middle dot. */
export function dotted(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

const controlsInEnglish = {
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

/** The controls that the panel and the tray both have. */
export const CONTROL_LABELS: Localized<typeof controlsInEnglish> = {
  en: controlsInEnglish,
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
