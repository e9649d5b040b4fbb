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

const COMPARED_REPORTS = 500;
/** A report's time is worked out from its age, which is a little off each time that it is handed in. */
const AGE_ERROR_MS = 1000;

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
  const reports = await latestReports(hub, token);
  // A server's calls come in order. One from another server may be older than the session's last report.
  const isOutdated = serverId !== call.serverId && reports.some(({ at }) => at > madeAt);
  await attachments.forMessage(async (files) => {
    const report = await reportFrom(args, token, files, registry.require(token).report?.digest);
    if (!report) return;
    tools.takeReceipts(call.receipts);
    // Its file outlives a kill between the taking and the removing, so it may come twice.
    const since = reports.filter(({ at }) => at >= madeAt - AGE_ERROR_MS);
    if (since.some(({ text, status }) => text === report.text && status === report.status)) return;
    const { cancelsAfterReply: hidesCancels } = clientById(call.client).mcp;
    const wait = { id: call.callId, openedAt: madeAt, hidesCancels, seen: call.arguments.seen };
    registry.change(token, (present) => {
      const tx = { ...present, now: madeAt };
      if (isOutdated) addReportToHistory(tx, report);
      else hearMissedCall(tx, caller, { ...wait, released: call.released }, report);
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

/** By count and not by time, since those that came late stand out of order. */
async function latestReports({ store }: Hub, token: string): Promise<Message[]> {
  const reports: Message[] = [];
  for await (const message of store.history<Message>(token)) {
    if (message.source === 'agent' && reports.push(message) >= COMPARED_REPORTS) break;
  }
  return reports;
}
