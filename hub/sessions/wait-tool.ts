import { clientById } from '../../clients/clients.ts';
import type { ToolCall, ToolResult } from '../../core/api/agent.ts';
import type { ToolArguments } from '../../core/api/tools.ts';
import { belongsElsewhere } from '../../core/session/binding.ts';
import type { Report } from '../../core/session/report.ts';
import { type Call, hearCall } from '../../core/session/wait.ts';
import type { Clock } from '../lib/clock.ts';
import type { Store } from '../store/store.ts';
import type { Attachments, MessageFiles } from './attachments.ts';
import type { Holds } from './holds.ts';
import type { Registry } from './registry.ts';
import type { Seeker, Selection } from './selection.ts';
import { reportFrom, resultFrom } from './wait-results.ts';
import type { Waits } from './waits.ts';

interface WaitToolParts {
  registry: Registry;
  selection: Selection;
  waits: Waits;
  holds: Holds;
  attachments: Attachments;
  store: Store;
  clock: Clock;
}

export interface Poll {
  callId: string;
  holdMs: number;
  signal: AbortSignal;
}

/** From a call's arguments to an open wait, and from its answer to a result. */
export class WaitTool {
  readonly #parts: WaitToolParts;

  constructor(parts: WaitToolParts) {
    this.#parts = parts;
  }

  async wait(given: ToolCall, seeker: Seeker, signal: AbortSignal): Promise<ToolResult> {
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
      const { token, report } = await this.#arrive(call, given.arguments, seeker, files);
      // Before the hold is chosen, since a call that this one replaces has something to teach.
      waits.makeWayFor(token, call, origin);
      const holdMs = holds.choose(token, { id: callId, client, configuredMs: given.holdMs, report });
      const answer = await waits.open({ token, call, origin, report, holdMs, language, signal });
      return resultFrom(answer, { token, language: seeker.language, filesFolder }, attachments);
    });
  }

  async poll(args: ToolArguments, seeker: Seeker, { callId, holdMs, signal }: Poll): Promise<ToolResult> {
    const { attachments, waits, clock } = this.#parts;
    return attachments.forMessage(async (files) => {
      const call = { id: callId, openedAt: clock.now(), seen: args.seen };
      const { token, report } = await this.#arrive(call, args, seeker, files);
      const answer = await waits.open({ token, call, report, holdMs, signal });
      return resultFrom(answer, { token, language: seeker.language }, attachments);
    });
  }

  /** Joins the session and reads the report. One that has ended keeps the report, and is not joined. */
  async #arrive(
    call: Call,
    args: ToolArguments,
    seeker: Seeker,
    files: MessageFiles,
  ): Promise<{ token: string; report?: Report }> {
    const { selection, registry, store } = this.#parts;
    const session = selection.require(seeker);
    const { token } = session;
    const read = () => reportFrom(args, token, files, session.report?.digest);
    if (session.dialogueState === 'ENDED' && !belongsElsewhere(session, seeker)) {
      const last = await read();
      registry.change(token, (tx) => hearCall(tx, call, last));
    }
    selection.join(seeker);
    const joined = store.saved();
    const report = await read();
    // While its file was written, the join and the call's receipts may have been undone. The wait relies on both.
    if (report?.overflow) await joined;
    return { token, report };
  }
}
