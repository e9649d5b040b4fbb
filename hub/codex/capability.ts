import type { Session } from '../../core/session/session.ts';
import { type Interrupts, interruptsCapability } from '../activity/interrupts.ts';
import type { Capability } from '../hub.ts';
import { lazy } from '../lib/lazy.ts';
import type { Requests } from '../requests/requests.ts';
import { requestsCapability } from '../requests/routes.ts';
import { wakingCapability } from '../waking/routes.ts';
import type { Waking } from '../waking/waking.ts';

export interface CodexNeeds {
  requests: Requests;
  waking: Waking;
  interrupts: Interrupts;
}

/** What Codex's hooks cannot do, the hub does by its app-server and its rollouts. Loaded with the first Codex chat. */
export const codexCapability: Capability<void, CodexNeeds> = {
  needs: { requests: requestsCapability, waking: wakingCapability, interrupts: interruptsCapability },

  start(hub, needs) {
    const { registry, connections } = hub.sessions;
    const load = lazy(async () => new (await import('./chats.ts')).CodexChats(hub, needs));

    function follow({ client, conversation }: Session): void {
      if (client !== 'codex' || !conversation) return;
      load()
        .then((chats) => chats.follow(conversation.id))
        .catch((error: unknown) => hub.log.error('Codex chat not followed', error));
    }

    // After a restart too, since each MCP server then attaches again.
    connections.changed.subscribe((serverId) => registry.findBy('server', serverId).forEach(follow));
    registry.on('chat', ({ before, after }) => {
      if (before?.conversation && before.conversation.id !== after.conversation?.id) follow(before);
      follow(after);
    });
    needs.requests.askedDirectly.set('codex', async (id) => !!(await (await load()).liveThread(id)));
    needs.interrupts.register(async ({ client, conversation }) => {
      const thread =
        client === 'codex' && conversation ? await (await load()).liveThread(conversation.id) : undefined;
      return thread?.interrupt() ?? false;
    });
  },
};
