import { oneLine } from '../../../cli/output.ts';
import { inEachLanguage, type Localized } from '../../../core/language.ts';
import type { BrainStatus } from '../core/api.ts';

const en = {
  off: 'The brain is off. "pchat brain start" turns it on, and "pchat brain serve" runs it without the hub.',
  noHub: 'The brain is turned on, but no hub is running. "pchat brain start" starts both.',
  down: (problem: string, seconds: number) =>
    `The brain is down: ${problem}\nIt tries again in ${seconds} s.`,
  starting: 'The brain is starting.',
  states: { ok: 'is running', degraded: 'is degraded', noAgent: 'cannot answer' },
  hosts: { hub: 'in the hub', alone: 'alone' },
  at: (state: string, url: string, place: string) => `The brain ${state} at ${url} (${place}).`,
  noAgent: (agent: string) => `Agent: ${agent}, which was NOT FOUND.`,
  agent: (agent: string, skips: boolean) =>
    `Agent: ${agent}, which ${skips ? 'skips its approvals' : 'is refused what needs approval'}.`,
  kept: (count: number) => `Conversations kept: ${count}.`,
  key: '"pchat brain key" prints the API key.',
  lastError: (message: string) => `Last error: ${message}`,
};

const WORDS: Localized<typeof en> = {
  en,
  zh: {
    off: '大脑已关闭。“pchat brain start”可以开启它，“pchat brain serve”可以不经 Hub 运行它。',
    noHub: '大脑已开启，但 Hub 没有在运行。“pchat brain start”会启动两者。',
    down: (problem, seconds) => `大脑已中断：${problem}\n${seconds} 秒后重试。`,
    starting: '大脑正在启动。',
    states: { ok: '正在运行', degraded: '已降级', noAgent: '无法回答' },
    hosts: { hub: '在 Hub 里', alone: '单独运行' },
    at: (state, url, place) => `大脑${state}，地址是 ${url}（${place}）。`,
    noAgent: (agent) => `Agent：没有找到 ${agent}。`,
    agent: (agent, skips) => `Agent：${agent}，${skips ? '跳过批准' : '需要批准的操作会被拒绝'}。`,
    kept: (count) => `已保留 ${count} 个对话。`,
    key: '“pchat brain key”会打印 API 密钥。',
    lastError: (message) => `最近的错误：${message}`,
  },
};

export function wordStatus(status: BrainStatus): Localized {
  return inEachLanguage(WORDS, (words) => statusText(status, words));
}

function statusText({ settings, process }: BrainStatus, words: typeof en): string {
  if (!process) return settings.enabled ? words.noHub : words.off;
  const { phase, host, pid, url = '', health, problem = '', retryAt = 0 } = process;
  if (phase === 'crashed') return words.down(problem, Math.max(0, Math.ceil((retryAt - Date.now()) / 1000)));
  if (!health) return words.starting;
  const { cursor: hasAgent, agent, sessions, modelsError, lastErrorMsg } = health;
  const trouble = [modelsError, lastErrorMsg && words.lastError(lastErrorMsg)];
  return [
    words.at(words.states[hasAgent ? health.status : 'noAgent'], url, `${words.hosts[host]}, pid ${pid}`),
    `${hasAgent ? words.agent(agent, settings.skipApprovals) : words.noAgent(agent)} ${words.kept(sessions)}`,
    words.key,
    ...trouble.flatMap((line) => (line ? `! ${oneLine(line)}` : [])),
  ].join('\n');
}
