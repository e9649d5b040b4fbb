import { oneLine } from '../../../cli/output.ts';
import type { BrainStatus } from '../core/api.ts';

export function statusText({ settings, process }: BrainStatus): string {
  if (!process) {
    return settings.enabled
      ? 'The brain is turned on, but no hub is running. "pchat brain start" starts both.'
      : 'The brain is off. "pchat brain start" turns it on, and "pchat brain serve" runs it without the hub.';
  }
  const { phase, host, pid, url, health, problem, retryAt = 0 } = process;
  if (phase === 'crashed') {
    return `The brain is down: ${problem}\nIt tries again in ${Math.max(0, Math.ceil((retryAt - Date.now()) / 1000))} s.`;
  }
  if (!health) return 'The brain is starting.';
  const trouble = [health.modelsError, health.lastErrorMsg && `Last error: ${health.lastErrorMsg}`];
  return [
    `The brain is ${health.status === 'ok' ? 'running' : 'degraded'} at ${url} (${host === 'hub' ? 'in the hub' : 'alone'}, pid ${pid}).`,
    `Agent: ${health.agent}${health.cursor ? '' : ' (NOT FOUND)'}, which ${settings.skipApprovals ? 'skips its approvals' : 'is refused what needs approval'}. Conversations kept: ${health.sessions}.`,
    '"pchat brain key" prints the API key.',
    ...trouble.flatMap((line) => (line ? `! ${oneLine(line)}` : [])),
  ].join('\n');
}
