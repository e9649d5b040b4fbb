// What the hub tells the person about a request.
import type { Localized } from '../language.ts';
import type { RequestKind, StoredRequest } from '../requests/request.ts';

interface RequestWords {
  /** Says nothing of the input, since this also goes out in alerts. */
  needs: Record<RequestKind, string>;
  states: Record<Exclude<StoredRequest['state'], 'open'>, string>;
  deniedTooLate: string;
  /** To the agent. Some clients end the turn at a deny that has no words. */
  noReason: string;
  always(rule: string): string;
}

export const REQUEST_WORDS: Localized<RequestWords> = {
  en: {
    needs: {
      permission: 'The agent asks for permission.',
      question: 'The agent has a question.',
      plan: 'The agent has a plan to approve.',
    },
    states: {
      allowed: 'Allowed',
      // The person may have said yes in the client a moment before.
      denied: 'Deny sent',
      answered: 'Answered',
      elsewhere: 'Answered in the client',
      gone: 'Closed in the client',
    },
    deniedTooLate: 'It ran: the client had allowed it before your Deny arrived',
    noReason: 'The user denied this, and gave no reason.',
    always: (rule) => `always: ${rule}`,
  },
  zh: {
    needs: {
      permission: 'Agent 请求许可。',
      question: 'Agent 有问题要问。',
      plan: 'Agent 有计划等待批准。',
    },
    states: {
      allowed: '已允许',
      denied: '已发出拒绝',
      answered: '已回答',
      elsewhere: '已在客户端里回答',
      gone: '已在客户端里关闭',
    },
    deniedTooLate: '已经执行：你的拒绝到达之前，客户端里已经允许了它',
    noReason: '用户拒绝了这个请求，没有说明原因。',
    always: (rule) => `始终允许：${rule}`,
  },
};
