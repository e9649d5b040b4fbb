import type { HookEvent } from '../../core/api/hooks.ts';
import type { StoredRequest } from '../../core/requests/request.ts';
import { digestOf } from '../lib/digest.ts';

const REMEMBERED = 500;

/** Some clients ask about a tool call without giving its id. The event just before the call has that. */
export class RunningCalls {
  /** By id, the digest of each call that has begun and that no request has named yet. */
  readonly #begun = new Map<string, string>();

  static digestOf(
    conversationId: string | undefined,
    call: { toolName?: string; toolSummary?: string },
  ): string {
    return digestOf([conversationId, call.toolName, call.toolSummary]);
  }

  /** The id of the latest such call. */
  take(digest: string): string | undefined {
    const [id] = [...this.#begun].findLast(([, each]) => each === digest) ?? [];
    if (id) this.#begun.delete(id);
    return id;
  }

  /** For the end of a tool call, the one of `requests` that was about it. */
  follow(event: HookEvent, requests: StoredRequest[]): StoredRequest | undefined {
    if (event.kind !== 'before-tool' && event.kind !== 'after-tool') return undefined;
    const { toolUseId } = event;
    const digest = RunningCalls.digestOf(event.conversationId, event);
    const wasNeverAsked = toolUseId !== undefined && this.#begun.delete(toolUseId);
    if (event.kind === 'before-tool') {
      const [oldest = ''] = toolUseId ? this.#begun.set(toolUseId, digest).keys() : [];
      if (this.#begun.size > REMEMBERED) this.#begun.delete(oldest);
      return undefined;
    }
    if (wasNeverAsked && !requests.some((each) => each.toolUseId === toolUseId)) return undefined;
    const matches = requests.filter((each) =>
      each.toolUseId && toolUseId ? each.toolUseId === toolUseId : each.callDigest === digest,
    );
    return matches.find(({ state }) => state === 'open') ?? matches.at(-1);
  }
}
