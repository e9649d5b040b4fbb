import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { HEADLESS_MARK } from '../../clients/names.ts';
import { CHAT_TOOLS, type ChatTool, isWaitTool, type ToolResult } from '../../core/api/agent.ts';
import { parseInput } from '../../core/api/parse.ts';
import { type ToolArguments, toolArguments } from '../../core/api/tools.ts';
import { ApiError } from '../../core/errors.ts';
import { parseLanguage } from '../../core/language.ts';
import { checkTextSize } from '../../core/limits.ts';
import { claimedConversation } from '../../core/session/binding.ts';
import { wordRelease, wordRenewal } from '../../core/wording/results.ts';
import { TO_AGENT } from '../../core/wording/to-agent.ts';
import { folderId } from '../../host/folder-id.ts';
import { homeFolder, homePaths } from '../../host/home.ts';
import { chooseLanguage } from '../../host/language.ts';
import type { MakeToolset, ToolRequest } from '../server.ts';
import type { OnOutcome } from '../transport.ts';
import { CHAT_TOOL_DEFINITIONS, INSTRUCTIONS } from './definitions.ts';
import { answerHook, isHookCall } from './hook-tool.ts';
import { receiptOutbox, reportOutbox } from './outboxes.ts';
import { saveReceivedFiles } from './received-files.ts';
import { type OutgoingCall, RELEASE_AFTER_MS, relay } from './relay.ts';

/** For the tools that do not wait: time enough to start a hub, or to see that none is restarting. */
const START_PATIENCE_MS = 20_000;
const RESTART_PATIENCE_MS = 3000;
const MAX_HOLD_MS = 7 * 24 * 60 * 60_000;

interface Asked {
  tool: ChatTool;
  args: ToolArguments;
  /** Whether its report is on disk, once that has been tried. */
  kept?: Promise<boolean>;
}

interface Wait {
  /** Its report, until a hub has heard it. An agent that renews will not make it again. */
  unheard?: Asked;
}

export const chatToolset: MakeToolset = (link) => {
  const { env } = link;
  const outbox = receiptOutbox(link);
  const reports = reportOutbox(link);
  const holdMs = parseHoldMs(env.PCHAT_HOLD_MS);
  /** Set when the hub is on another machine, whose files the agent cannot open. */
  const filesFolder = env.PCHAT_URL ? join(homePaths(homeFolder(env)).attachments, 'received') : undefined;
  const folder = env.PCHAT_URL ? process.cwd() : '';
  /** Each chat's latest wait. The client has probably given up on any earlier one, in silence. */
  const latestWait = new Map<string, Wait>();
  /** Since when no wait has had an answer. A hub that hangs, or cannot write, still looks attached. */
  let failingSince: number | undefined;
  let calls = 0;
  let renewals = 0;

  async function close(): Promise<void> {
    await Promise.all([outbox.send(), reports.settled()]);
  }

  async function callTool(request: ToolRequest): Promise<CallToolResult> {
    if (isHookCall(request)) return answerHook(link.hub, request);
    const tool = CHAT_TOOLS.find((name) => name === request.name);
    if (!tool)
      throw new ApiError(404, 'tool_unknown', {
        en: `This server has no tool named ${request.name}.`,
        zh: `这个服务器没有名为 ${request.name} 的工具。`,
      });
    if (env[HEADLESS_MARK])
      return { content: [{ type: 'text', text: wordRelease('headless', chooseLanguage()) }] };
    const asked = { tool, args: parseInput(toolArguments, request.arguments) };
    checkTextSize(asked.args.prompt ?? '', 'report');
    const answer = isWaitTool(tool) ? waitForMessage(asked, request) : ask(asked, request);
    const { text, images = [], isError } = await answer;
    const content = [
      { type: 'text' as const, text },
      ...images.map((image) => ({ type: 'image' as const, ...image })),
    ];
    return isError ? { content, isError } : { content };
  }

  async function ask(asked: Asked, request: ToolRequest): Promise<ToolResult> {
    const { tool } = asked;
    if (tool === 'select_conversation' || tool === 'init_conversation') link.overruleQuit();
    const patienceMs = link.startsHub ? START_PATIENCE_MS : RESTART_PATIENCE_MS;
    const options = { link, outbox, reports, patienceMs, signal: request.signal };
    const outcome = await relay(describe(asked, request), options);
    if ('result' in outcome) return outcome.result;
    const marker = tool === 'verify_karuo_ai_gate' ? '[GATE]' : '[MCP_LINK]';
    const text = `${marker} FAIL ${TO_AGENT[chooseLanguage()].hubDown(outcome.problem)}`;
    return { text, isError: !tool.startsWith('verify_') };
  }

  async function waitForMessage(given: Asked, request: ToolRequest): Promise<ToolResult> {
    const { client, signal } = request;
    const { renewalOnly, composerId } = given.args;
    const conversationId = client.mcp.conversationId?.(request.meta) ?? composerId;
    const chat = given.args.token ?? claimedConversation(textOrNothing(conversationId))?.id;
    const asked = (chat && renewalOnly && latestWait.get(chat)?.unheard) || given;
    const call = describe(asked, request);
    const { callId } = call;
    const madeAt = Date.now();
    const wait: Wait = { unheard: asked };
    if (chat) latestWait.set(chat, wait);
    const isSuperseded = supersededCheck(chat, wait);

    const hasReport = asked.args.prompt !== undefined;
    function keepReport(): Promise<boolean> | false {
      // Without a token or a conversation id, no hub could tell whose it is.
      if (!hasReport || chat === undefined) return false;
      const ageMs = Date.now() - madeAt;
      asked.kept ??= reports.keep({ ...call, ageMs, receipts: outbox.unsent(), released: link.wasQuit });
      return asked.kept;
    }

    const patienceMs = holdMs ?? client.mcp.holdMs;
    const options = { link, outbox, reports, patienceMs, signal, isSuperseded, onAbsence: keepReport };
    const outcome = await relay(call, options).catch((error: unknown) => {
      wait.unheard = undefined;
      throw error;
    });
    if ('result' in outcome) {
      wait.unheard = undefined;
      failingSince = undefined;
      if (filesFolder) await saveReceivedFiles(filesFolder, outcome.result.files);
    }
    if ('problem' in outcome || signal.aborted) {
      // The hub may have handed this call a message whose answer never got here.
      outbox.add({ callId, outcome: 'unwritten' });
      const isListenedTo = !signal.aborted && !isSuperseded();
      if (isListenedTo) failingSince ??= Date.now();
      const release = releaseForAbsence();
      if (!release) {
        // Nothing here tells whose report it is, so it was not kept and has to be made again.
        if (!chat && !renewalOnly) return { text: `[RENEWAL] ${TO_AGENT[chooseLanguage()].repeatCall}` };
        return { text: wordRenewal(++renewals, chooseLanguage()) };
      }
      const isLost = isListenedTo && hasReport && !(await keepReport());
      return { text: isLost ? `${release} ${TO_AGENT[chooseLanguage()].reportNotKept}` : release };
    }
    if (outcome.result.wantsReceipt) request.track(receiptSender(callId, madeAt, isSuperseded));
    return outcome.result;
  }

  // The transport keeps these two long after the call. Made inside it, they would keep its report in memory too.
  function supersededCheck(chat: string | undefined, wait: Wait): () => boolean {
    return () => chat !== undefined && latestWait.get(chat) !== wait;
  }

  function receiptSender(callId: string, madeAt: number, isSuperseded: () => boolean): OnOutcome {
    return (reported) => {
      const isDoubtful = reported === 'written' && isSuperseded();
      outbox.add({ callId, outcome: isDoubtful ? 'cancelled' : reported, ageMs: Date.now() - madeAt });
    };
  }

  function describe({ tool, args }: Asked, { client, meta }: ToolRequest): OutgoingCall {
    return {
      tool,
      arguments: args,
      callId: randomUUID(),
      serverId: link.serverId,
      sequence: ++calls,
      client: client.id,
      conversationId: textOrNothing(client.mcp.conversationId?.(meta)),
      toolUseId: textOrNothing(client.mcp.toolUseId?.(meta)),
      holdMs,
      language: parseLanguage(env.PCHAT_LANG),
      filesFolder,
      workingFolder: filesFolder ? { path: folder, id: folderId(folder) } : undefined,
    };
  }

  function releaseForAbsence(): string | undefined {
    if (link.wasQuit) return wordRelease('quit', chooseLanguage());
    const awayMs = Math.max(link.downForMs, Date.now() - (failingSince ?? Date.now()));
    if (awayMs < RELEASE_AFTER_MS) return undefined;
    failingSince = undefined;
    return wordRelease('unreachable', chooseLanguage());
  }

  return {
    instructions: INSTRUCTIONS,
    tools: CHAT_TOOL_DEFINITIONS,
    hasMarkers: true,
    call: callTool,
    close,
  };
};

function textOrNothing(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

function parseHoldMs(text: string | undefined): number | undefined {
  if (!text?.trim()) return undefined;
  if (/^\s*[1-9]\d*\s*$/.test(text)) return Math.min(Number(text), MAX_HOLD_MS);
  console.error(`pchat: PCHAT_HOLD_MS must be a positive number of milliseconds, so "${text}" is ignored.`);
  return undefined;
}
