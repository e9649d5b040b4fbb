import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import * as agent from '../../core/api/agent.ts';
import * as hookRoutes from '../../core/api/hooks.ts';
import { ApiError } from '../../core/errors.ts';
import type { Session } from '../../core/session/session.ts';
import type { Hub } from '../hub.ts';

/** What MCP servers, hooks and polling agents call, other than the chat tools. */
export function serveAgents({ api, sessions, store, log }: Hub): void {
  const { tools, hooks, openChats, connections, registry } = sessions;

  api.serve(agent.attachServer, ({ serverId }, { request, response }) => {
    request.socket.setKeepAlive(true, 60_000);
    response.once('close', connections.attach(serverId));
    response.writeHead(200, { 'content-type': 'text/plain', 'cache-control': 'no-store' }).flushHeaders();
    return {};
  });

  api.serve(agent.poll, async ({ timeoutMs, ...args }, { response, hasKey, callerGone }) => {
    const isBarred = (): boolean => !hasKey && hasOwnAgent(registry.require(args.token));
    if (isBarred()) throw notYourMessages();
    const callId = randomUUID();
    const signal = callerGone();
    const joined = new AbortController();
    const unwatch = registry.changed.subscribe(
      ({ after }) => after.token === args.token && isBarred() && joined.abort(),
    );
    const { text, images, wantsReceipt } = await tools
      .poll(args, { callId, holdMs: timeoutMs, signal: AbortSignal.any([signal, joined.signal]) })
      .catch((error: unknown) => Promise.reject(joined.signal.aborted ? notYourMessages() : error))
      .finally(unwatch);
    const sendReceipt = (outcome: 'written' | 'unwritten'): void => {
      try {
        tools.takeReceipts([{ callId, outcome }]);
      } catch (error) {
        log.error('receipt not saved', error); // The message will be repeated, and marked so.
      }
    };
    if (wantsReceipt && signal.aborted) sendReceipt('unwritten');
    else if (wantsReceipt) response.once('finish', () => sendReceipt('written'));
    return { text, images: images?.length ? images : undefined };
  });

  const afterAnswer = (announce: () => void): void =>
    void setImmediate()
      .then(announce)
      .catch((error: unknown) => log.error('hook not followed', error));
  api.serve(hookRoutes.hook, async (event) => {
    const answer = hooks.handle(event, afterAnswer);
    const token = hooks.sessionOf(event.conversationId)?.token;
    // A mere sign of life has stored nothing, and so waits for no other chat's sync.
    if (!token || !registry.signsOfLife.get(token)) await store.saved();
    return answer;
  });
  api.serve(hookRoutes.listOpenChats, () => ({ chats: openChats.list() }));
  api.serve(hookRoutes.adoptChat, ({ conversationId }) => ({
    session: sessions.view(openChats.adopt(conversationId)),
  }));
}

/** An MCP server has joined it, or it is a run's or an adopted chat's. That stays so when its server has gone. */
function hasOwnAgent({ client }: Session): boolean {
  return client !== null;
}

function notYourMessages(): ApiError {
  return new ApiError(401, 'key_required', {
    en: 'This chat has an agent of its own, so polling for its messages needs the key.',
    zh: '这个对话有自己的 Agent，轮询它的消息需要密钥。',
  });
}
