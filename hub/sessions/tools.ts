import { isKnownClient } from '../../clients/clients.ts';
import type { ToolCall, ToolResult } from '../../core/api/agent.ts';
import type { ToolArguments } from '../../core/api/tools.ts';
import { ApiError } from '../../core/errors.ts';
import { claimedConversation, trustedConversation } from '../../core/session/binding.ts';
import { applyReceipt, type Receipt } from '../../core/session/receipts.ts';
import { wordRelease } from '../../core/wording/results.ts';
import { normalizeWorkspace } from '../../core/workspace.ts';
import { folderId } from '../../host/folder-id.ts';
import type { SettingsStore } from '../settings.ts';
import type { Store } from '../store/store.ts';
import type { BindingTools } from './binding-tools.ts';
import type { HoldSharing } from './hold-sharing.ts';
import type { Announcement, Announcements } from './hook-announcements.ts';
import type { Registry } from './registry.ts';
import { NoSession, type Seeker } from './selection.ts';
import type { Poll, WaitTool } from './wait-tool.ts';

interface ToolsParts {
  registry: Registry;
  sharing: HoldSharing;
  announcements: Announcements;
  settings: SettingsStore;
  store: Store;
  binding: BindingTools;
  waiting: WaitTool;
}

/** Finds out who is calling a chat tool, and hands the call on. No tool runs a command or changes a budget. */
export class Tools {
  readonly #parts: ToolsParts;

  constructor(parts: ToolsParts) {
    this.#parts = parts;
  }

  async call(call: ToolCall, signal: AbortSignal): Promise<ToolResult> {
    const { sharing, settings } = this.#parts;
    const { token, title, planLabel, composerId, workspace } = call.arguments;
    this.takeReceipts(call.receipts);
    sharing.noteCall(call.serverId, call.client, token);
    const language = call.language ?? settings.language;
    const announcement = this.#announcementOf(call);
    if (announcement?.subagent) return { text: wordRelease('subagent', language) };

    const seeker: Seeker = {
      token,
      title,
      planLabel,
      language,
      announcement,
      callId: call.callId,
      client: call.client,
      serverId: call.serverId,
      isRemote: isRemote(call),
      conversation:
        trustedConversation(announcement?.conversationId ?? call.conversationId) ??
        claimedConversation(composerId),
      workspace: normalizeWorkspace(workspace),
    };
    return this.#orExplain(() => this.#run(call, seeker, signal));
  }

  /** The wait tool for an agent with no MCP server. Its caller sends the receipt. */
  poll(args: ToolArguments, poll: Poll): Promise<ToolResult> {
    const { waiting, settings } = this.#parts;
    const { token, title, composerId } = args;
    const seeker = {
      token,
      title,
      language: settings.language,
      conversation: claimedConversation(composerId),
    };
    return this.#orExplain(() => waiting.poll(args, seeker, poll));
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
  #announcementOf(call: ToolCall): Announcement | undefined {
    const { announcements, registry } = this.#parts;
    const mayRunHooks =
      isKnownClient(call.client) ||
      call.arguments.token !== undefined ||
      registry.findBy('server', call.serverId).some(({ hooks }) => hooks);
    return mayRunHooks ? announcements.take(call) : undefined;
  }

  #run(call: ToolCall, seeker: Seeker, signal: AbortSignal): Promise<ToolResult> {
    const { binding, waiting } = this.#parts;
    const args = call.arguments;
    switch (call.tool) {
      case 'wait_for_user_input':
        return waiting.wait(call, seeker, signal);
      case 'ask_user_question':
        if (!args.prompt && !args.renewalOnly)
          throw new ApiError(400, 'invalid_input', 'question: is required');
        return waiting.wait({ ...call, arguments: { ...args, status: 'question' } }, seeker, signal);
      case 'select_conversation':
        return binding.select(call, seeker);
      case 'init_conversation':
        return binding.init(call, seeker);
      case 'apply_binding_choice':
        return binding.applyChoice(call, seeker);
      case 'verify_binding':
        return binding.verifyBinding(seeker);
      case 'verify_mcp_status':
        return binding.verifyLink(seeker);
      case 'verify_karuo_ai_gate':
        return binding.verifyGate(call, seeker);
    }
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
