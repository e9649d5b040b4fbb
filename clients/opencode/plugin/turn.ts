import type { HookEvent } from '../../../core/api/hooks.ts';
import type { Reply, Retry, TurnError } from './opencode.ts';

export type Stop = Pick<Extract<HookEvent, { kind: 'stop' }>, 'kind' | 'outcome' | 'failure'>;

const WORDS_CHARACTERS = 2000;
const LIMIT_WORDS = /(rate|usage).?limit|limit reached|too many requests|quota/i;
/** OpenCode's own back-off stays under this, so a longer wait is one that the provider asked for. */
const LONGEST_BACK_OFF_MS = 60_000;

/** OpenCode will try again by itself, and its turn goes on until then. */
export function retrying({ message, next, action }: Retry, now: number): Stop {
  const isLimit = action !== undefined || LIMIT_WORDS.test(message) || next - now > LONGEST_BACK_OFF_MS;
  const failure = { text: message.slice(0, WORDS_CHARACTERS), resetsAt: next, retriesItself: true };
  return { kind: 'stop', outcome: isLimit ? 'rate-limit' : 'error', failure };
}

function failed({ name, data = {} }: TurnError, now: number): Stop {
  if (name === 'MessageAbortedError') return { kind: 'stop', outcome: 'aborted' };
  const { message = name, statusCode, responseHeaders } = data;
  const retryAfter = responseHeaders?.['retry-after'] ?? '';
  const resetsAt = /^\d+$/.test(retryAfter) ? now + Number(retryAfter) * 1000 : Date.parse(retryAfter);
  const failure = {
    text: message.slice(0, WORDS_CHARACTERS),
    resetsAt: resetsAt || undefined,
    isFinal: name === 'ProviderAuthError' || statusCode === 401,
  };
  return { kind: 'stop', outcome: statusCode === 429 ? 'rate-limit' : 'error', failure };
}

/** One turn of a chat. OpenCode says only that it is idle, and twice after an error, so this follows its replies. */
export class Turn {
  /** A refusal from the hub can end the turn too, and that is not the person's Stop. */
  isRefusedByHub = false;
  isRetrying = false;
  #reply: Reply | undefined;
  #error: TurnError | undefined;

  noteReply(reply: Reply): void {
    if (reply.time.created < (this.#reply?.time.created ?? 0)) return;
    if (reply.id !== this.#reply?.id) {
      this.#error = undefined;
      this.isRefusedByHub = false;
    }
    this.#reply = reply;
  }

  noteError(error: TurnError | undefined): void {
    this.#error = error;
  }

  /** How it has ended. Nothing while the last reply is still being wound up: a prompt sent then would be dropped. */
  stop(now: number): Stop | undefined {
    if (this.#reply && !this.#reply.time.completed) return undefined;
    const error = this.#reply?.error ?? this.#error;
    if (error) return failed(error, now);
    // Esc between two replies, and a No at a prompt, leave no error: only a model that meant to go on.
    const isFinished = !['tool-calls', 'unknown'].includes(this.#reply?.finish ?? 'unknown');
    return { kind: 'stop', outcome: isFinished || this.isRefusedByHub ? 'completed' : 'aborted' };
  }
}
