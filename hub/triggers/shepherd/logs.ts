import { stripVTControlCharacters } from 'node:util';
import { withoutSecrets } from '../../../core/text/without-secrets.ts';
import { defuseMarkers } from '../../../core/wording/markers.ts';
import type { GitHubApi } from '../sources/github/api.ts';
import { type Check, hasFailed } from '../sources/github/events.ts';

const MAX_LOGS = 3;
const LOG_CHARS = 6000;

/**
 * The ends of a commit's failed GitHub Actions logs, which the agent has no token to read. They only help, so
 * one that cannot be had is left out.
 */
export async function failedLogs(api: GitHubApi, commit: string): Promise<string> {
  const checks = await api.list<Check>(`/commits/${commit}/check-runs`, 'check_runs').catch(() => []);
  const jobs = checks.filter((each) => hasFailed(each) && each.app?.slug === 'github-actions');
  const logs: string[] = [];
  for (const { id, name } of jobs.slice(0, MAX_LOGS)) {
    const log = await api.jobLog(id).catch(() => '');
    // The steps that clean up come after the error.
    const errorAt = log.lastIndexOf('##[error]');
    const lineEnd = errorAt < 0 ? -1 : log.indexOf('\n', errorAt + 300);
    // Far more than is passed on, so that no secret is cut in two before it is masked.
    const end = (lineEnd < 0 ? log : log.slice(0, lineEnd)).slice(-10 * LOG_CHARS);
    const plain = withoutSecrets(stripVTControlCharacters(end).replace(/^\d{4}-\S+Z /gm, ''));
    if (plain) logs.push(`${name}:\n${plain.slice(-LOG_CHARS)}`);
  }
  return defuseMarkers(logs.join('\n\n'));
}
