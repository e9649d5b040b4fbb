import { setTimeout as sleep } from 'node:timers/promises';
import { callTool, type ToolCall, type ToolResult } from '../../core/api/agent.ts';
import { health } from '../../core/api/hub.ts';
import { ApiError, messageOf } from '../../core/errors.ts';
import type { HubLink } from '../hub-link.ts';
import type { ReceiptOutbox, ReportOutbox } from './outboxes.ts';

const FIRST_RETRY_MS = 50;
const MAX_RETRY_MS = 2000;
const PROBE_MS = 2000;

/** How long the hub may be away before a wait gives up on it. */
export const RELEASE_AFTER_MS = 10 * 60_000;

export type OutgoingCall = Omit<ToolCall, 'ageMs' | 'receipts'>;
type Relayed = { result: ToolResult } | { problem: string };

interface RelayOptions {
  link: HubLink;
  outbox: ReceiptOutbox;
  reports: ReportOutbox;
  /** How long to go on trying. A hub that is well may take longer to answer. */
  patienceMs: number;
  signal: AbortSignal;
  /** A newer call has taken its place, so trying again could only take a message to nobody. */
  isSuperseded?(): boolean;
  /** The hub is away, and may stay so for longer than this server lives. */
  onAbsence?(): void;
}

/** Takes a call to the hub, again and again under the same id while the hub cannot answer it. */
export async function relay(call: OutgoingCall, options: RelayOptions): Promise<Relayed> {
  const { link, outbox, reports, patienceMs, signal, isSuperseded, onAbsence } = options;
  const startedAt = Date.now();
  const leftMs = (): number => startedAt + patienceMs - Date.now();
  let request = new AbortController();
  signal.addEventListener('abort', () => request.abort(), { once: true });

  // A hub that hangs keeps its connections open, so silence past the hold has to be questioned.
  const probe = (): void =>
    void link.hub.call(health, {}, AbortSignal.timeout(PROBE_MS)).catch(() => request.abort());
  const watchdog = setInterval(probe, patienceMs + PROBE_MS);
  try {
    for (let retryMs = FIRST_RETRY_MS; ; retryMs = Math.min(retryMs * 2, MAX_RETRY_MS)) {
      const waitMs = Math.min(
        leftMs(),
        Math.max(PROBE_MS, RELEASE_AFTER_MS - link.downForMs + FIRST_RETRY_MS),
      );
      if (!link.isUp && !isSuperseded?.()) onAbsence?.();
      if (!(await link.whenUp(waitMs, signal))) return { problem: link.problem };
      request = new AbortController();
      try {
        await reports.handOver();
        if (signal.aborted || isSuperseded?.()) return { problem: link.problem };
        const receipts = outbox.unsent();
        const ageMs = Math.max(0, Date.now() - startedAt);
        const result = await link.hub.call(callTool, { ...call, ageMs, receipts }, request.signal);
        outbox.acknowledge(receipts);
        return { result };
      } catch (error) {
        if (error instanceof ApiError && error.status < 500) throw error;
        if (signal.aborted || leftMs() <= 0) return { problem: messageOf(error) };
      }
      await sleep(Math.min(retryMs, Math.max(0, leftMs())));
    }
  } finally {
    clearInterval(watchdog);
  }
}
