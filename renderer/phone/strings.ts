import { defineText } from '../kit/text.ts';

export const usePhoneText = defineText({
  en: {
    title: 'Phone',
    lead: 'Hear from your agents, and answer them, when you are away from the desk.',
    remove: 'Remove',
    removeThis: (name: string) => `Remove ${name}?`,

    alerts: 'Alerts when you are away',
    alertsLead: 'Sent when a chat has a question, is done, is blocked or goes OFF, and you have not come.',
    addAlert: 'Add a channel',
    services: { ntfy: 'ntfy', slack: 'Slack', feishu: 'Feishu', webhook: 'Webhook' },
    service: 'Service',
    address: 'URL',
    addressHint: 'The chat’s title and the start of its report are sent there.',
    alertSecret: 'Access token or signing secret (optional)',
    alertAfter: 'Send after',
    after: (span: string) => `after ${span}`,
    removeAlertBody: 'Its address and its secret are deleted.',
    sendTest: 'Send a test',
    sent: 'Sent',
  },
  zh: {
    title: '手机',
    lead: '不在电脑前时，也能收到 Agent 的消息并答复。',
    remove: '删除',
    removeThis: (name) => `删除 ${name}？`,

    alerts: '离开时的提醒',
    alertsLead: '对话提问、完成、受阻或 OFF，而你一直没来时发送。',
    addAlert: '添加渠道',
    services: { ntfy: 'ntfy', slack: 'Slack', feishu: '飞书', webhook: 'Webhook' },
    service: '服务',
    address: '地址',
    addressHint: '对话的标题和汇报的开头会发到这里。',
    alertSecret: '访问令牌或签名密钥（可选）',
    alertAfter: '多久后发送',
    after: (span) => `${span}后`,
    removeAlertBody: '它的地址和密钥会被删除。',
    sendTest: '发送测试',
    sent: '已发送',
  },
});
