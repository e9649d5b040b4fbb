import { clientById, isKnownClient } from '../../clients/clients.ts';
import { callTool, sendReceipts, type ToolCall, type ToolResult } from '../../core/api/agent.ts';
import type { ToolArguments } from '../../core/api/tools.ts';
import { fieldError } from '../../core/errors.ts';
import type { Language } from '../../core/language.ts';
import { checkTextSize, clipToBytes } from '../../core/limits.ts';
import { belongsElsewhere, claimedConversation, trustedConversation } from '../../core/session/binding.ts';
import type { Message } from '../../core/session/message.ts';
import { applyReceipt, type Receipt } from '../../core/session/receipts.ts';
import type { Report } from '../../core/session/report.ts';
import { type Answer, type Call, hearCall } from '../../core/session/wait.ts';
import { wordAnswer, wordRelease } from '../../core/wording/results.ts';
import { normalizeWorkspace } from '../../core/workspace.ts';
import { folderId } from '../../host/folder-id.ts';
import type { Hub } from '../hub.ts';
import type { Clock } from '../lib/clock.ts';
import { digestOf } from '../lib/digest.ts';
import type { SettingsStore } from '../settings.ts';
import type { Store } from '../store/store.ts';
import type { Attachments, MessageFiles } from './attachments.ts';
import { type Binding, NoSession, type ToolCaller } from './binding.ts';
import type { Holds } from './holds.ts';
import type { ExpectedCall, ExpectedCalls } from './hooks.ts';
import type { Registry } from './registry.ts';
import type { Waits } from './waits.ts';

/** Markers inside a text grow when they are defused. */
const SPARE_CHARACTERS = 1000;

interface ToolsParts {
  registry: Registry;
  waits: Waits;
  holds: Holds;
  binding: Binding;
  expectedCalls: ExpectedCalls;
  attachments: Attachments;
  settings: SettingsStore;
  store: Store;
  clock: Clock;
}

interface Poll {
  callId: string;
  holdMs: number;
  signal: AbortSignal;
}

export function serveTools({ api, sessions: { tools } }: Hub): void {
  api.serve(callTool, (call, { callerGone }) => tools.call(call, callerGone()));

  api.serve(sendReceipts, ({ receipts }) => {
    tools.takeReceipts(receipts);
    return {};
  });
}

/** The chat tools: finds out who is calling, and answers. No tool runs a command or changes a budget. */
export class Tools {
  readonly #parts: ToolsParts;

  constructor(parts: ToolsParts) {
    this.#parts = parts;
  }

  async call(call: ToolCall, signal: AbortSignal): Promise<ToolResult> {
    const { holds, settings } = this.#parts;
    const { token, title, planLabel, composerId, workspace } = call.arguments;
    this.takeReceipts(call.receipts);
    holds.noteCall(call.serverId, call.client, token);
    const language = call.language ?? settings.language;
    const expected = this.#expectedCall(call);
    if (expected?.subagent) return { text: wordRelease('subagent', language) };

    const caller: ToolCaller = {
      token,
      title,
      planLabel,
      language,
      expected,
      callId: call.callId,
      client: call.client,
      serverId: call.serverId,
      isRemote: isRemote(call),
      conversation:
        trustedConversation(expected?.conversationId ?? call.conversationId) ??
        claimedConversation(composerId),
      workspace: normalizeWorkspace(workspace),
    };
    return this.#orExplain(() => this.#run(call, caller, signal));
  }

  /** The wait tool for an agent with no MCP server. Its caller sends the receipt. */
  poll(args: ToolArguments, { callId, holdMs, signal }: Poll): Promise<ToolResult> {
    const { attachments, waits, settings, clock } = this.#parts;
    const { language } = settings;
    const caller = {
      token: args.token,
      title: args.title,
      language,
      conversation: claimedConversation(args.composerId),
    };
    const call = { id: callId, openedAt: clock.now(), seen: args.seen };
    return this.#orExplain(() =>
      attachments.forMessage(async (files) => {
        const { token, report } = await this.#arrive(call, args, caller, files);
        const answer = await waits.open({ token, call, report, holdMs, signal });
        return resultFrom(answer, { token, language }, attachments);
      }),
    );
  }

  takeReceipts(receipts: Receipt[]): void {
    const { registry } = this.#parts;
    for (const receipt of receipts) {
      for (const { token } of registry.findBy('outgoingCall', receipt.callId)) {
        registry.change(token, (tx) => applyReceipt(tx, receipt));
      }
    }
  }

  /**
   * A client can run our hooks and yet give its MCP servers a name that we have never seen. It may as well be
   * a stranger that makes the same call as another chat, so it takes a token or an earlier hook to vouch for it.
   */
  #expectedCall(call: ToolCall): ExpectedCall | undefined {
    const { expectedCalls, registry } = this.#parts;
    const mayRunHooks =
      isKnownClient(call.client) ||
      call.arguments.token !== undefined ||
      registry.findBy('server', call.serverId).some(({ hooks }) => hooks);
    return mayRunHooks ? expectedCalls.take(call) : undefined;
  }

  #run(call: ToolCall, caller: ToolCaller, signal: AbortSignal): Promise<ToolResult> {
    const { binding } = this.#parts;
    const args = call.arguments;
    switch (call.tool) {
      case 'wait_for_user_input':
        return this.#wait(call, caller, signal);
      case 'ask_user_question':
        if (!args.prompt && !args.renewalOnly)
          throw fieldError('question', { en: 'is required', zh: '必须提供' });
        return this.#wait({ ...call, arguments: { ...args, status: 'question' } }, caller, signal);
      case 'select_conversation':
        return binding.select(call, caller);
      case 'init_conversation':
        return binding.init(call, caller);
      case 'apply_binding_choice':
        return binding.applyChoice(call, caller);
      case 'verify_binding':
        return binding.verifyBinding(caller);
      case 'verify_mcp_status':
        return binding.verifyLink(caller);
      case 'verify_karuo_ai_gate':
        return binding.verifyGate(call, caller);
    }
  }

  /** From a call's arguments to an open wait, and from its answer to a result. */
  async #wait(given: ToolCall, caller: ToolCaller, signal: AbortSignal): Promise<ToolResult> {
    const { attachments, waits, holds, clock } = this.#parts;
    const { callId, ageMs, serverId, sequence = 0, language, filesFolder } = given;
    const client = clientById(given.client);
    const { seen } = given.arguments;
    const call = {
      id: callId,
      openedAt: clock.now() - ageMs,
      hidesCancels: client.mcp.cancelsAfterReply,
      seen,
    };
    const origin = { serverId, sequence };
    return attachments.forMessage(async (files) => {
      const { token, report } = await this.#arrive(call, given.arguments, caller, files);
      // Before the hold is chosen, since a call that this one replaces has something to teach.
      waits.makeWayFor(token, call, origin);
      const holdMs = holds.choose(token, { call, client, configuredMs: given.holdMs, report });
      const answer = await waits.open({ token, call, origin, report, holdMs, language, signal });
      const maxCharacters = client.mcp.resultCharacters;
      return resultFrom(
        answer,
        { token, language: caller.language, filesFolder, maxCharacters },
        attachments,
      );
    });
  }

  /** Joins the session and reads the report. One that has ended keeps the report, and is not joined. */
  async #arrive(
    call: Call,
    args: ToolArguments,
    caller: ToolCaller,
    files: MessageFiles,
  ): Promise<{ token: string; report?: Report }> {
    const { binding, registry, store } = this.#parts;
    const session = binding.require(caller);
    const { token } = session;
    const read = () => reportFrom(args, token, files, session.report?.digest);
    if (session.dialogueState === 'ENDED' && !belongsElsewhere(session, caller)) {
      const last = await read();
      registry.change(token, (tx) => hearCall(tx, call, last));
    }
    binding.join(caller);
    const joined = store.saved();
    const report = await read();
    // While its file was written, the join and the call's receipts may have been undone. The wait relies on both.
    if (report?.overflow) await joined;
    return { token, report };
  }

  async #orExplain(run: () => Promise<ToolResult>): Promise<ToolResult> {
    try {
      return await run();
    } catch (error) {
      if (!(error instanceof NoSession)) throw error;
      await this.#parts.store.saved();
      return error.result;
    }
  }
}

/** PCHAT_URL can also name a hub on the server's own machine. */
function isRemote({ filesFolder, workingFolder: folder }: ToolCall): boolean {
  return filesFolder !== undefined && !(folder?.id && folder.id === folderId(folder.path));
}

/**
 * What a wait's arguments report, which in a renewal is nothing. The exception is a question other than the
 * last report: a model that has renewed all night may leave the flag on, and must not be told to go ahead.
 */
export async function reportFrom(
  args: ToolArguments,
  token: string,
  files: MessageFiles,
  lastDigest?: string,
): Promise<Report | undefined> {
  const { prompt = '', nextStep, multiple, checkpoint } = args;
  checkTextSize(prompt, 'report');
  const options = args.options?.length ? args.options : undefined;
  const status = options ? 'question' : (args.status ?? 'progress');
  const digest = digestOf([prompt.trim(), status, nextStep, options]);
  const isNewQuestion = status === 'question' && prompt.trim() !== '' && digest !== lastDigest;
  if (args.renewalOnly && !isNewQuestion) return undefined;
  return {
    ...(await files.keepText(token, prompt)),
    status,
    nextStep,
    options,
    multiple,
    checkpoint,
    playbooks: args.playbooks,
    proposal: args.proposeGoal,
    wakeInMinutes: args.wakeInMinutes,
    digest,
  };
}

interface Recipient {
  token: string;
  language: Language;
  /** For an agent on another machine: where its server will save the files. */
  filesFolder?: string;
  /** Its client's own limit on a result. */
  maxCharacters?: number;
}

async function resultFrom(
  answer: Answer,
  recipient: Recipient,
  attachments: Attachments,
): Promise<ToolResult> {
  const { token, language, filesFolder, maxCharacters = Number.POSITIVE_INFINITY } = recipient;
  const pathOf = (file: string): string =>
    filesFolder ? `${filesFolder}/${file}` : attachments.pathOf(token, file);
  if (answer.kind !== 'message') return { text: wordAnswer(answer, language, pathOf) };

  const word = (message: Message): string => wordAnswer({ ...answer, message }, language, pathOf);
  let { message } = answer;
  if (word(message).length > maxCharacters) {
    // The file has the whole result, as the layers above the message may be what makes it long.
    const whole = word(await attachments.expand(token, message));
    const head = {
      ...message,
      layers: undefined,
      overflow: await attachments.keepWhole(token, whole),
      text: '',
    };
    const room = Math.max(0, maxCharacters - word(head).length - SPARE_CHARACTERS);
    message = { ...head, text: clipToBytes(message.text, room) };
  }
  const text = word(message);
  const result: Required<Omit<ToolResult, 'isError'>> = { text, images: [], files: [], wantsReceipt: true };
  const { images = [], overflow } = message;
  for (const { file, mimeType, inline } of [
    ...images,
    ...(overflow ? [{ ...overflow, mimeType: '', inline: false }] : []),
  ]) {
    if (!inline && !filesFolder) continue;
    // A file that has gone missing must not cost the text.
    const data = (await attachments.read(token, file).catch(() => undefined))?.toString('base64');
    if (data && inline) result.images.push({ mimeType, data });
    if (data && filesFolder) result.files.push({ name: file, data });
  }
  return result;
}
