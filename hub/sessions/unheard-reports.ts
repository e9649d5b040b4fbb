import { clientById } from '../../clients/clients.ts';
import { handInReport, type UnheardReport } from '../../core/api/agent.ts';
import { parseInput } from '../../core/api/parse.ts';
import { ApiError, wordsOf } from '../../core/errors.ts';
import { claimedConversation, trustedConversation } from '../../core/session/binding.ts';
import type { Message } from '../../core/session/message.ts';
import { addReportToHistory } from '../../core/session/report.ts';
import { hearMissedCall } from '../../core/session/wait.ts';
import { homePaths } from '../../host/home.ts';
import { handOverUnheardReports } from '../../host/unheard-reports.ts';
import type { Hub } from '../hub.ts';
import { NoSession, type ToolCaller } from './binding.ts';
import { reportFrom } from './tools.ts';

/** Takes the reports that were made while the hub was away: from the data folder now, and from servers later. */
export async function takeUnheardReports(hub: Hub): Promise<void> {
  hub.api.serve(handInReport, async (call) => {
    await take(hub, call);
    return {};
  });
  await handOverUnheardReports(homePaths(hub.home).unheardReports, async (call) =>
    take(hub, parseInput(handInReport.input, call)),
  ).catch((error: unknown) => hub.log.error('unheard reports not taken', error));
}

async function take(hub: Hub, call: UnheardReport): Promise<void> {
  const { registry, attachments, tools } = hub.sessions;
  const madeAt = hub.clock.now() - call.ageMs;
  const caller: ToolCaller = {
    token: call.arguments.token,
    client: call.client,
    serverId: call.serverId,
    conversation: trustedConversation(call.conversationId) ?? claimedConversation(call.arguments.composerId),
    language: hub.settings.language,
  };
  const { token, serverId } = requireSession(hub, caller);
  const args =
    call.tool === 'ask_user_question' ? { ...call.arguments, status: 'question' as const } : call.arguments;
  // A server's calls come in order. One from another server may be older than the session's last report.
  const reports = serverId === call.serverId ? [] : await reportsBackTo(hub, token, madeAt);
  await attachments.forMessage(async (files) => {
    const report = await reportFrom(args, token, files, registry.require(token).report?.digest);
    if (!report) return;
    tools.takeReceipts(call.receipts);
    const { cancelsAfterReply: hidesCancels } = clientById(call.client).mcp;
    const wait = { id: call.callId, openedAt: madeAt, hidesCancels, seen: call.arguments.seen };
    registry.change(token, (present) => {
      const tx = { ...present, now: madeAt };
      if (!reports.some(({ at }) => at > madeAt))
        hearMissedCall(tx, caller, { ...wait, released: call.released }, report);
      else if (!reports.some(({ text }) => text === report.text)) addReportToHistory(tx, report);
    });
    await hub.store.saved();
  });
}

function requireSession({ sessions }: Hub, caller: ToolCaller) {
  try {
    return sessions.binding.require(caller);
  } catch (error) {
    throw error instanceof NoSession
      ? new ApiError(404, 'token_unknown', wordsOf(error, '找不到对话'))
      : error;
  }
}

/** Newest first, down to the last one before `time`. */
async function reportsBackTo({ store }: Hub, token: string, time: number): Promise<Message[]> {
  const reports: Message[] = [];
  for await (const message of store.history<Message>(token)) {
    if (message.source !== 'agent') continue;
    reports.push(message);
    if (message.at < time) break;
  }
  return reports;
}
