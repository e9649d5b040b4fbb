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
import type { HubLink } from '../hub-link.ts';
import type { MakeToolset, ToolRequest, Toolset } from '../server.ts';
import { CHAT_TOOL_DEFINITIONS, INSTRUCTIONS } from './definitions.ts';
import { ReceiptOutbox, ReportOutbox } from './outboxes.ts';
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

export const chatToolset: MakeToolset = (link) => new ChatToolset(link);

class ChatToolset implements Toolset {
  readonly instructions = INSTRUCTIONS;
  readonly hasMarkers = true;
  readonly tools = CHAT_TOOL_DEFINITIONS;
  readonly #link: HubLink;
  readonly #outbox: ReceiptOutbox;
  readonly #reports: ReportOutbox;
  readonly #holdMs: number | undefined;
  /** Set when the hub is on another machine, whose files the agent cannot open. */
  readonly #filesFolder: string | undefined;
  readonly #folder: string;
  /** Each chat's latest wait. The client has probably given up on any earlier one, in silence. */
  readonly #latestWait = new Map<string, Wait>();
  /** Since when no wait has had an answer. A hub that hangs, or cannot write, still looks attached. */
  #failingSince: number | undefined;
  #calls = 0;
  #renewals = 0;

  constructor(link: HubLink) {
    const { env } = link;
    this.#link = link;
    this.#outbox = new ReceiptOutbox(link);
    this.#reports = new ReportOutbox(link);
    this.#holdMs = parseHoldMs(env.PCHAT_HOLD_MS);
    this.#filesFolder = env.PCHAT_URL ? join(homePaths(homeFolder(env)).attachments, 'received') : undefined;
    this.#folder = env.PCHAT_URL ? process.cwd() : '';
  }

  async close(): Promise<void> {
    await Promise.all([this.#outbox.send(), this.#reports.settled()]);
  }

  async call(request: ToolRequest): Promise<CallToolResult> {
    const tool = CHAT_TOOLS.find((name) => name === request.name);
    if (!tool)
      throw new ApiError(404, 'tool_unknown', {
        en: `This server has no tool named ${request.name}.`,
        zh: `这个服务器没有名为 ${request.name} 的工具。`,
      });
    if (this.#link.env[HEADLESS_MARK])
      return { content: [{ type: 'text', text: wordRelease('headless', chooseLanguage()) }] };
    const asked = { tool, args: parseInput(toolArguments, request.arguments) };
    checkTextSize(asked.args.prompt ?? '', 'report');
    const answer = isWaitTool(tool) ? this.#wait(asked, request) : this.#ask(asked, request);
    const { text, images = [], isError } = await answer;
    const content = [
      { type: 'text' as const, text },
      ...images.map((image) => ({ type: 'image' as const, ...image })),
    ];
    return isError ? { content, isError } : { content };
  }

  async #ask(asked: Asked, request: ToolRequest): Promise<ToolResult> {
    const { tool } = asked;
    const link = this.#link;
    if (tool === 'select_conversation' || tool === 'init_conversation') link.overruleQuit();
    const patienceMs = link.startsHub ? START_PATIENCE_MS : RESTART_PATIENCE_MS;
    const options = {
      link,
      outbox: this.#outbox,
      reports: this.#reports,
      patienceMs,
      signal: request.signal,
    };
    const outcome = await relay(this.#describe(asked, request), options);
    if ('result' in outcome) return outcome.result;
    const marker = tool === 'verify_karuo_ai_gate' ? '[GATE]' : '[MCP_LINK]';
    const text = `${marker} FAIL ${TO_AGENT[chooseLanguage()].hubDown(outcome.problem)}`;
    return { text, isError: !tool.startsWith('verify_') };
  }

  async #wait(given: Asked, request: ToolRequest): Promise<ToolResult> {
    const { client, signal } = request;
    const { renewalOnly, composerId } = given.args;
    const conversationId = client.mcp.conversationId?.(request.meta) ?? composerId;
    const chat = given.args.token ?? claimedConversation(textOrNothing(conversationId))?.id;
    const asked = (chat && renewalOnly && this.#latestWait.get(chat)?.unheard) || given;
    const call = this.#describe(asked, request);
    const { callId } = call;
    const madeAt = Date.now();
    const wait: Wait = { unheard: asked };
    if (chat) this.#latestWait.set(chat, wait);
    const isSuperseded = (): boolean => chat !== undefined && this.#latestWait.get(chat) !== wait;

    const hasReport = asked.args.prompt !== undefined;
    // Without a token or a conversation id, no hub could tell whose it is.
    const keepReport = (): Promise<boolean> | false =>
      hasReport && chat !== undefined && this.#keep(asked, call, madeAt);

    const patienceMs = this.#holdMs ?? client.mcp.holdMs;
    const parts = { link: this.#link, outbox: this.#outbox, reports: this.#reports };
    const options = { ...parts, patienceMs, signal, isSuperseded, onAbsence: keepReport };
    const outcome = await relay(call, options).catch((refusal: unknown) => {
      wait.unheard = undefined;
      throw refusal;
    });
    if ('result' in outcome) {
      wait.unheard = undefined;
      this.#failingSince = undefined;
      if (this.#filesFolder) await saveReceivedFiles(this.#filesFolder, outcome.result.files);
    }
    if ('problem' in outcome || signal.aborted) {
      // The hub may have handed this call a message whose answer never got here.
      this.#outbox.add({ callId, outcome: 'unwritten' });
      const isListenedTo = !signal.aborted && !isSuperseded();
      if (isListenedTo) this.#failingSince ??= Date.now();
      const release = this.#releaseForAbsence();
      if (!release) return { text: this.#wordRenewal({ mustRepeat: !chat && !renewalOnly }) };
      const isLost = isListenedTo && hasReport && !(await keepReport());
      return { text: isLost ? `${release} ${TO_AGENT[chooseLanguage()].reportNotKept}` : release };
    }
    if (outcome.result.wantsReceipt) {
      request.track({
        onOutcome: (outcome) => {
          const isDoubtful = outcome === 'written' && isSuperseded();
          this.#outbox.add({
            callId,
            outcome: isDoubtful ? 'cancelled' : outcome,
            ageMs: Date.now() - madeAt,
          });
        },
      });
    }
    return outcome.result;
  }

  #keep(asked: Asked, call: OutgoingCall, madeAt: number): Promise<boolean> {
    const ageMs = Date.now() - madeAt;
    asked.kept ??= this.#reports.keep({
      ...call,
      ageMs,
      receipts: this.#outbox.unsent,
      released: this.#link.wasQuit,
    });
    return asked.kept;
  }

  #describe({ tool, args }: Asked, { client, meta }: ToolRequest): OutgoingCall {
    return {
      tool,
      arguments: args,
      callId: randomUUID(),
      serverId: this.#link.serverId,
      sequence: ++this.#calls,
      client: client.id,
      conversationId: textOrNothing(client.mcp.conversationId?.(meta)),
      toolUseId: textOrNothing(client.mcp.toolUseId?.(meta)),
      holdMs: this.#holdMs,
      language: parseLanguage(this.#link.env.PCHAT_LANG),
      filesFolder: this.#filesFolder,
      workingFolder: this.#filesFolder ? { path: this.#folder, id: folderId(this.#folder) } : undefined,
    };
  }

  #releaseForAbsence(): string | undefined {
    if (this.#link.wasQuit) return wordRelease('quit', chooseLanguage());
    const awayMs = Math.max(this.#link.downForMs, Date.now() - (this.#failingSince ?? Date.now()));
    if (awayMs < RELEASE_AFTER_MS) return undefined;
    this.#failingSince = undefined;
    return wordRelease('unreachable', chooseLanguage());
  }

  /** `mustRepeat` is for a report that could not be kept, since nothing here tells whose it is. */
  #wordRenewal({ mustRepeat }: { mustRepeat: boolean }): string {
    const language = chooseLanguage();
    return mustRepeat
      ? `[RENEWAL] ${TO_AGENT[language].repeatCall}`
      : wordRenewal(++this.#renewals, language);
  }
}

function textOrNothing(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

function parseHoldMs(text: string | undefined): number | undefined {
  if (!text?.trim()) return undefined;
  if (/^\s*[1-9]\d*\s*$/.test(text)) return Math.min(Number(text), MAX_HOLD_MS);
  console.error(`pchat: PCHAT_HOLD_MS must be a positive number of milliseconds, so "${text}" is ignored.`);
  return undefined;
}
