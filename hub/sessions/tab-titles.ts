import { clientById } from '../../clients/clients.ts';
import { takeTabTitle } from '../../core/session/binding.ts';
import type { Hub } from '../hub.ts';

/** A tab gets its name a moment after its first prompt, and the person may change that at any time. */
const READ_EVERY_MS = 20_000;

/** Names a session after its tab, where the client's own files tell. Nothing waits for it. */
export function followTabTitles({ sessions: { registry, hooks }, clock, env, log }: Hub): void {
  const readAt = new Map<string, number>();

  async function refresh(token: string, client: string, conversationId: string): Promise<void> {
    const { readTitle } = clientById(client);
    if (!readTitle || clock.now() - (readAt.get(token) ?? 0) < READ_EVERY_MS) return;
    readAt.set(token, clock.now());
    const title = (await readTitle(conversationId, env))?.trim().slice(0, 200);
    const session = registry.get(token);
    if (title && session?.conversation?.id === conversationId && session.tabTitle !== title)
      registry.change(token, (tx) => takeTabTitle(tx, title));
  }

  hooks.applied.subscribe(({ token, event }) => {
    if (event.kind === 'prompt') readAt.delete(token);
    refresh(token, event.client, event.conversationId).catch((error: unknown) =>
      log.error('tab title not saved', error),
    );
  });
  registry.left.subscribe((token) => readAt.delete(token));
}
