import { randomUUID } from 'node:crypto';
import * as agent from '../../core/api/agent.ts';
import * as hookRoutes from '../../core/api/hooks.ts';
import { callerGone } from '../http/api.ts';
import type { Hub } from '../hub.ts';

/** What MCP servers, hooks and polling agents call. */
export function serveAgents({ api, sessions, log }: Hub): void {
  const { tools, hooks, openChats, presence, registry } = sessions;

  api.serve(agent.callTool, (call, { response }) => tools.call(call, callerGone(response)));

  api.serve(agent.sendReceipts, ({ receipts }) => {
    tools.takeReceipts(receipts);
    return {};
  });

  api.serve(agent.attachServer, ({ serverId }, { request, response }) => {
    request.socket.setKeepAlive(true, 60_000);
    response.once('close', presence.attach(serverId));
    response.writeHead(200, { 'content-type': 'text/plain', 'cache-control': 'no-store' }).flushHeaders();
    return {};
  });

  api.serve(agent.poll, async ({ timeoutMs, ...args }, { response }) => {
    registry.require(args.token);
    const callId = randomUUID();
    const signal = callerGone(response);
    const { text, images, wantsReceipt } = await tools.poll(args, { callId, holdMs: timeoutMs, signal });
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

  api.serve(hookRoutes.hook, (event) => hooks.handle(event));
  api.serve(hookRoutes.listOpenChats, () => ({ chats: openChats.list() }));
  api.serve(hookRoutes.adoptChat, ({ conversationId }) => ({
    session: sessions.view(openChats.adopt(conversationId)),
  }));
}
