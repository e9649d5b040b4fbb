import { clientById } from '../../clients/clients.ts';
import { handInReport, type UnheardReport } from '../../core/api/agent.ts';
import { parseInput } from '../../core/api/parse.ts';
import { ApiError } from '../../core/errors.ts';
import { claim, claimedConversation, trustedConversation } from '../../core/session/binding.ts';
import type { Message } from '../../core/session/message.ts';
import type { Report } from '../../core/session/report.ts';
import { newMessage, type Transaction } from '../../core/session/transaction.ts';
import { hearCall, letGo } from '../../core/session/wait.ts';
import { homePaths } from '../../host/home.ts';
import { handOverUnheardReports } from '../../host/unheard-reports.ts';
import type { Hub } from '../hub.ts';
import { NoSession, type Seeker } from './binding.ts';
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
  const seeker: Seeker = {
    token: call.arguments.token,
    client: call.client,
    serverId: call.serverId,
    conversation: trustedConversation(call.conversationId) ?? claimedConversation(call.arguments.composerId),
    language: hub.settings.language,
  };
  const { token, serverId } = requireSession(hub, seeker);
  const args =
    call.tool === 'ask_user_question' ? { ...call.arguments, status: 'question' as const } : call.arguments;
  // A server's calls come in order. One from another server may have been overtaken.
  const reports = serverId === call.serverId ? [] : await reportsBackTo(hub, token, madeAt);
  await attachments.forMessage(async (files) => {
    const report = await reportFrom(args, token, files, registry.require(token).report?.digest);
    if (!report) return;
    tools.takeReceipts(call.receipts);
    registry.change(token, (present) => {
      const turn = { ...present, now: madeAt };
      if (!reports.some(({ at }) => at > madeAt)) hear(turn, call, seeker, report);
      else if (!reports.some(({ text }) => text === report.text)) addToHistory(turn, report);
    });
    await hub.store.saved();
  });
}

function hear(tx: Transaction, call: UnheardReport, seeker: Seeker, report: Report): void {
  const wasHeard = tx.session.outgoing?.callId === call.callId;
  if (wasHeard || !claim(tx, seeker)) return;
  const { cancelsAfterReply: hidesCancels } = clientById(call.client).mcp;
  hearCall(tx, { id: call.callId, openedAt: tx.now, hidesCancels, seen: call.arguments.seen }, report);
  if (call.released) letGo(tx, 'released');
}

/** The session has gone on since, so the report is only for the person to read. */
function addToHistory(tx: Transaction, { text, overflow, status }: Report): void {
  tx.history.push(newMessage(tx, { source: 'agent', text, overflow, status }));
}

function requireSession({ sessions }: Hub, seeker: Seeker) {
  try {
    return sessions.selection.require(seeker);
  } catch (error) {
    throw error instanceof NoSession ? new ApiError(404, 'token_unknown', error.message) : error;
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
