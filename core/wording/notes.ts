// What the hub tells the person.
import type { Localized } from '../language.ts';
import type { Budget, OffReason } from '../session/session.ts';

export type Breaker = 'rounds' | 'minutes' | 'tokens' | 'daily' | 'stall';

interface Notes {
  untitled: string;
  workspaceMoved(folder: string): string;
  answerWithdrawn(question: string | undefined, maybeSeen: boolean): string;
  breakers: Record<Breaker, (limits: Budget & { maxDailyRounds: number }) => string>;
  wakesIgnored(count: number): string;
  alreadyResumed: string;
  off: Record<OffReason, string>;
}

export const NOTES: Localized<Notes> = {
  en: {
    untitled: 'Untitled chat',
    workspaceMoved: (folder) => `The agent has moved to another checkout: ${folder}`,
    answerWithdrawn: (question, maybeSeen) =>
      `Your answer ${question ? `to “${question}” ` : ''}was withdrawn, since its question is no longer open. The agent ${maybeSeen ? 'may not have seen' : 'did not get'} it. If it still holds, send it again.`,
    breakers: {
      rounds: ({ maxRounds }) => `The budget of ${maxRounds} automatic rounds is spent.`,
      minutes: ({ maxMinutes }) => `The time budget of ${maxMinutes} minutes is spent.`,
      tokens: ({ maxTokens }) => `The budget of ${maxTokens} tokens is spent.`,
      daily: ({ maxDailyRounds }) =>
        `The daily budget of ${maxDailyRounds} rounds over all chats is spent. Raise maxDailyRounds, or resume tomorrow.`,
      stall: () =>
        'Stalled: three rounds in a row gave the same report and changed nothing in the workspace.',
    },
    wakesIgnored: (count) => `The agent was woken ${count} times, and never came back to its wait.`,
    alreadyResumed: 'Persistent Chat has already resumed this chat.',
    off: {
      'not-started': 'No agent has joined this chat yet.',
      silent: 'The agent has been silent for too long.',
      'client-left': 'The client has closed.',
      'turn-ended': 'The agent ended its turn without waiting.',
      'read-only-mode':
        'The chat is in Plan or Ask mode, where the agent cannot wait. Switch it to Agent mode.',
      stopped: 'You stopped the agent.',
      'idle-limit': 'Nobody answered for a long time, so the agent was released. Its queue is kept.',
      released: 'The agent was released from its wait. Its queue is kept.',
      failed: 'The turn ended in an error.',
      resting: 'The agent ended its turn to idle, and the hook that would wake it has gone.',
      cleared: 'The chat was cleared in its client.',
    },
  },
  zh: {
    untitled: '未命名对话',
    workspaceMoved: (folder) => `Agent 换到了另一个检出目录：${folder}`,
    answerWithdrawn: (question, maybeSeen) =>
      `你${question ? `对「${question}」` : ''}的回答已撤回，因为那个问题已经不在了。Agent ${maybeSeen ? '可能没有看到' : '没有收到'}它。如果仍然需要，请再发一次。`,
    breakers: {
      rounds: ({ maxRounds }) => `${maxRounds} 轮自动续跑的预算已用完。`,
      minutes: ({ maxMinutes }) => `${maxMinutes} 分钟的时间预算已用完。`,
      tokens: ({ maxTokens }) => `${maxTokens} 个 Token 的预算已用完。`,
      daily: ({ maxDailyRounds }) =>
        `所有对话今日共 ${maxDailyRounds} 轮的预算已用完。可调高 maxDailyRounds，或明天再恢复。`,
      stall: () => '停滞：连续三轮汇报相同，工作区也没有变化。',
    },
    wakesIgnored: (count) => `已唤醒 Agent ${count} 次，它都没有回来挂起。`,
    alreadyResumed: '可持续对话已经让这个对话继续了。',
    off: {
      'not-started': '还没有 Agent 加入这个对话。',
      silent: 'Agent 已经太久没有动静。',
      'client-left': '客户端已关闭。',
      'turn-ended': 'Agent 没有挂起就结束了回合。',
      'read-only-mode': '对话处于 Plan 或 Ask 模式，Agent 无法挂起。请切换到 Agent 模式。',
      stopped: '你停止了 Agent。',
      'idle-limit': '长时间无人回复，已放行 Agent。排队的消息仍然保留。',
      released: '已放行挂起中的 Agent。排队的消息仍然保留。',
      failed: '回合以出错告终。',
      resting: 'Agent 空闲时结束了回合，而用来唤醒它的钩子已经不在了。',
      cleared: '对话已在客户端里被清空。',
    },
  },
};

/** About two sessions that may be one chat. No token: the agent can read some of this. */
export const JOINING: Localized<Record<'held' | 'tookOver' | 'closed', string>> = {
  en: {
    held: 'This may be an earlier chat of the same title, whose agent lost its token. Join the two, or keep them apart.',
    tookOver: 'Joined with the chat that its agent started after losing the token.',
    closed: 'Joined to the earlier chat, where the work goes on.',
  },
  zh: {
    held: '这可能是同名的早先对话，它的 Agent 丢了 token。请合并两者，或保持分开。',
    tookOver: '已与 Agent 丢失 token 后新建的对话合并。',
    closed: '已并入早先的对话，之后在那里继续。',
  },
};
