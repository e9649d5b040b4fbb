import type { Badge } from '../../core/api/views.ts';
import { CONFLICT } from '../../core/session/needs.ts';
import type { OffReason } from '../../core/session/session.ts';
import { BADGE_LABELS, CONTROL_LABELS } from '../../core/wording/labels.ts';
import type { Tone } from '../kit/display.tsx';
import { defineText } from '../kit/text.ts';

export const BADGE_TONES: Record<Badge, Tone> = {
  auto: 'blue',
  waiting: 'grey',
  working: 'purple',
  off: 'red',
  request: 'amber',
  question: 'amber',
  done: 'green',
  blocked: 'amber',
  ended: 'grey',
};

export const useStatusText = defineText({
  en: {
    badge: BADGE_LABELS.en,
    meaning: {
      auto: 'The agent is waiting, and an automatic message is due',
      waiting: 'The agent is waiting, and nothing automatic is due',
      working: 'The agent is at work',
      off: 'The agent is not listening',
      request: 'The client has stopped for your decision',
      question: 'The agent is waiting for your answer',
      done: 'The agent says it has finished',
      blocked: 'Automatic messages have stopped until you step in',
      ended: 'You ended this chat',
    } satisfies Record<Badge, string>,
    off: {
      'not-started': 'No agent has joined yet',
      silent: 'The agent has gone silent',
      'client-left': 'The client has disconnected',
      'turn-ended': 'The agent ended its turn without waiting',
      'read-only-mode': 'The chat is in a mode that cannot call tools',
      stopped: 'The agent was stopped in its client',
      'idle-limit': 'The agent was let go after a long idle wait',
      released: 'The agent was released',
      failed: 'The turn failed',
      resting: 'The agent ended its turn to idle',
      cleared: 'The chat was cleared',
    } satisfies Record<OffReason, string>,
    paused: CONTROL_LABELS.en.paused,
    conflict: CONFLICT.en,
  },
  zh: {
    badge: BADGE_LABELS.zh,
    meaning: {
      auto: 'Agent 正在等待，即将自动续跑',
      waiting: 'Agent 正在等待，暂无自动消息',
      working: 'Agent 正在工作',
      off: 'Agent 没有在听',
      request: '客户端已停下，等你决定',
      question: 'Agent 在等你回答',
      done: 'Agent 说已经做完',
      blocked: '自动消息已停下，等你处理',
      ended: '你已结束这个对话',
    },
    off: {
      'not-started': '还没有 Agent 加入',
      silent: 'Agent 长时间没有动静',
      'client-left': '客户端已断开',
      'turn-ended': 'Agent 没有等待就结束了回合',
      'read-only-mode': '对话处于不能调用工具的模式',
      stopped: 'Agent 在客户端里被停止了',
      'idle-limit': '空等太久，Agent 已被放行',
      released: 'Agent 已被放行',
      failed: '回合出错了',
      resting: 'Agent 空闲时结束了回合',
      cleared: '对话已被清空',
    },
    paused: CONTROL_LABELS.zh.paused,
    conflict: CONFLICT.zh,
  },
});
