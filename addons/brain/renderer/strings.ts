import { defineText } from '../../../renderer/kit/text.ts';

export const useBrainText = defineText({
  en: {
    title: 'Brain',
    lead: 'Lets OpenClaw, or any OpenAI client, use your agent CLI as its model. That CLI’s own terms apply.',
    turnOn: 'Run the brain',
    states: { starting: 'Starting', running: 'Running', degraded: 'Degraded', crashed: 'Down' },
    alone: 'Started from a terminal',
    retrying: 'It will try again by itself.',
    lastError: (message: string) => `Last error: ${message}`,
    restart: 'Restart',
    agent: 'Agent',
    baseUrl: 'Base URL',
    key: 'API key',
    keyHint: 'This command prints it',
    openClaw: 'OpenClaw',
    openClawHint: 'Picks the models, and gives your agent its tools',
    skip: 'Skip approvals',
    skipHint: 'While this is off, the agent is refused whatever needs approval',
    skipWarning:
      'Anyone who has the key, or can write to a chat channel that uses it, can then have the agent run any command as you.',
  },
  zh: {
    title: '大脑',
    lead: '让 OpenClaw 或任何 OpenAI 客户端把你的 Agent CLI 当作模型使用。须遵守该 CLI 自己的条款。',
    turnOn: '运行大脑',
    states: { starting: '启动中', running: '运行中', degraded: '已降级', crashed: '已中断' },
    alone: '从终端启动',
    retrying: '稍后会自动重试。',
    lastError: (message) => `最近的错误：${message}`,
    restart: '重启',
    agent: 'Agent',
    baseUrl: '接口地址',
    key: 'API 密钥',
    keyHint: '运行这条命令即可查看',
    openClaw: 'OpenClaw',
    openClawHint: '选择模型，并把它的工具交给你的 Agent',
    skip: '跳过批准',
    skipHint: '关闭时，凡是需要批准的操作都会被拒绝',
    skipWarning:
      '开启后，任何持有密钥、或能在相关聊天通道里发言的人，都可以让 Agent 以你的身份运行任意命令。',
  },
});
