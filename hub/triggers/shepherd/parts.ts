import * as z from 'zod';
import { ApiError } from '../../../core/errors.ts';
import type { SourceOf, Trigger } from '../../../core/triggers/trigger.ts';
import type { Hub } from '../../hub.ts';
import type { Runs } from '../../runs/runs.ts';
import type { SecretFiles } from '../../secrets.ts';
import type { Table } from '../../store/table.ts';
import { requireSecrets } from '../credentials.ts';
import type { Intake } from '../intake.ts';
import type { GitHubApi } from '../sources/github/api.ts';
import type { Secrets } from '../sources/source.ts';

export const shepherdState = z.object({
  token: z.string(),
  /** The commit that it pushed last, or was about to when the hub died. */
  pushed: z.string().optional(),
  /** How many of the commits that end in that one are its own. */
  pushesInARow: z.number(),
  failedVerifications: z.number(),
  /** Set from just before a push until the turn's end is stored. */
  pushing: z.object({ messageId: z.string(), said: z.string() }).optional(),
});
export type ShepherdState = z.infer<typeof shepherdState>;

export interface ShepherdParts {
  hub: Hub;
  runs: Runs;
  intake: Intake;
  triggers: Table<Trigger>;
  secrets: SecretFiles<Secrets>;
  announce(): void;
}

export function pullRequestOf({ source }: Trigger): SourceOf<'github'> & { pr: number; name: string } {
  if (source.type === 'github' && source.pr)
    return { ...source, pr: source.pr, name: `${source.repo}#${source.pr}` };
  throw new ApiError(400, 'invalid_input', 'source: a shepherd needs a GitHub source with one pull request');
}

export async function apiOf({ hub }: ShepherdParts, trigger: Trigger, secrets: Secrets): Promise<GitHubApi> {
  if (trigger.hasOwnToken && !secrets.token) requireSecrets(trigger, secrets, hub.settings.language);
  const { GitHubApi } = await import('../sources/github/api.ts');
  return GitHubApi.open(pullRequestOf(trigger), secrets.token, hub.env);
}
