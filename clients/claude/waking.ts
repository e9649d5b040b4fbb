// How Claude Code tells of a failed turn, and when it can be woken.
import { type EventDetails, type Payload, text } from '../hooks/protocol.ts';

const LIMITS = ['rate_limit', 'billing_error'];
/** Waiting mends none of these. */
const FINAL = ['authentication_failed', 'oauth_org_not_allowed', 'billing_error', 'model_not_found'];

/** What it submits by itself, a minute or two after a subscription's limit has reset. */
export const RESUME_WORDS =
  /^(Your claude\.ai usage (limit has reset|is available again)|.{0,200}Continue the task you were working on when the (usage )?limit was reached)/;

export function turnFailed({ error, last_assistant_message, error_details }: Payload): EventDetails {
  const cause = text(error) ?? '';
  return {
    kind: 'stop',
    outcome: LIMITS.includes(cause) ? 'rate-limit' : 'error',
    failure: {
      text: text(last_assistant_message) ?? text(error_details) ?? text(error),
      isFinal: FINAL.includes(cause),
    },
  };
}

export function resetTimeIn({ isApiErrorMessage, quotaLimits }: Payload): number | undefined {
  const { status, resetsAt } = (quotaLimits ?? {}) as Payload;
  return isApiErrorMessage && status === 'rejected' && typeof resetsAt === 'number'
    ? resetsAt * 1000
    : undefined;
}

/** With `-p`, or under the SDK, a background hook is an ordinary one, and the run would wait for it. */
export function isInteractive(env: NodeJS.ProcessEnv): boolean {
  const { CLAUDE_CODE_SESSION_ATTENDED: attended, CLAUDE_CODE_ENTRYPOINT: entrypoint = 'cli' } = env;
  return attended !== '0' && !entrypoint.startsWith('sdk') && (attended === '1' || entrypoint === 'cli');
}
