import type { Reply, TurnError } from './opencode.ts';

export type Ending = { outcome: 'completed' | 'aborted' } | { outcome: 'error'; error: TurnError };

/** One turn of a chat. OpenCode says only that it is idle, and says it twice after an error, so this follows the replies. */
export class Turn {
  /** A refusal from the hub can end the turn too, and that is not the person's Stop. */
  isRefusedByHub = false;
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

  /** Nothing while the last reply is still being wound up: a prompt sent then would be dropped. */
  ending(): Ending | undefined {
    if (this.#reply && !this.#reply.time.completed) return undefined;
    const error = this.#reply?.error ?? this.#error;
    if (error)
      return error.name === 'MessageAbortedError' ? { outcome: 'aborted' } : { outcome: 'error', error };
    // Esc between two replies, and a No at a prompt, leave no error: only a model that meant to go on.
    const isFinished = !['tool-calls', 'unknown'].includes(this.#reply?.finish ?? 'unknown');
    return { outcome: isFinished || this.isRefusedByHub ? 'completed' : 'aborted' };
  }
}
