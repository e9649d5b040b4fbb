import { basename, dirname } from 'node:path';
import * as z from 'zod';
import { clientById } from '../../clients/clients.ts';
import { addUsage } from '../../core/session/breakers.ts';
import { spentOf } from '../../core/session/transaction.ts';
import type { Capability, Hub, Started } from '../hub.ts';
import type { Cancel } from '../lib/clock.ts';
import { KeyedQueue } from '../lib/keyed-queue.ts';
import { cursor, readTranscript } from './transcript.ts';

/** The reply that starts a session is written a moment before the session exists. */
const LEAD_MS = 60_000;
/** A reading ends in a sync, which a tool call must not cost. Budgets lose nothing: each round reads first. */
const AFTER_TOOL_MS = 10_000;

/** Keeps each session's spent tokens up with its client's transcript. No wait or reply waits for it. */
export const usageCapability: Capability = {
  data: {
    tables: {
      transcripts: { bookkeeping: true, keysInUse: (live) => live.map(({ hooks }) => hooks?.transcriptPath) },
    },
  },
  start,
};

async function start(hub: Hub): Promise<Started<void>> {
  const { registry, hooks, waits } = hub.sessions;
  /** By transcript, so that two plans in one chat do not both pay for a reply. */
  const cursors = await hub.store.table('transcripts', z.record(z.string(), cursor));
  const reads = new KeyedQueue<string>();
  const dueReads = new Map<string, Cancel>();
  let stopped = false;
  hub.onStop(() => {
    stopped = true;
    for (const cancel of dueReads.values()) cancel();
  });

  function refreshSoon(token: string): void {
    if (!dueReads.has(token))
      dueReads.set(
        token,
        hub.clock.after(AFTER_TOOL_MS, () => void refresh(token)),
      );
  }

  async function refresh(token: string): Promise<void> {
    dueReads.get(token)?.();
    dueReads.delete(token);
    const transcript = registry.get(token)?.hooks?.transcriptPath;
    if (!transcript) return;
    const reading = reads.run(transcript, () => read(token, transcript));
    await reading.catch((error: unknown) => hub.log.error('usage not read', error));
  }

  async function read(token: string, transcript: string): Promise<void> {
    const session = registry.require(token);
    const { client, conversation } = session;
    const reader = await clientById(client ?? '').loadUsageReader?.();
    if (!reader) return;
    const subagents = conversation ? await reader.subagents(transcript, conversation.id) : [];
    const since = spentOf(session).startedAt - LEAD_MS;
    for (const path of [transcript, ...subagents]) {
      const reading = await readTranscript(path, reader, cursors.get(transcript)?.[path], since);
      if (stopped || registry.get(token)?.hooks?.transcriptPath !== transcript) return;
      if (!reading) continue;
      cursors.set(transcript, { ...cursors.get(transcript), [path]: reading.cursor });
      const { tokens, limits } = reading;
      if (tokens === undefined) continue;
      registry.change(token, (tx) => {
        addUsage(tx, tokens);
        tx.session.providerLimits = limits ?? tx.session.providerLimits;
      });
    }
  }

  /** Claude Code takes its transcripts along into a worktree, and they must not be counted again there. */
  function followMove(from: string, to: string): void {
    const counted = cursors.get(from);
    if (!counted || basename(from) !== basename(to)) return;
    const moved = (path: string): string => dirname(to) + path.slice(dirname(from).length);
    cursors.delete(from);
    cursors.set(to, Object.fromEntries(Object.entries(counted).map(([path, at]) => [moved(path), at])));
  }

  waits.opened.subscribe((token) => void refresh(token));
  hooks.applied.subscribe(({ token, event: { kind, tokens } }) => {
    if (tokens) registry.change(token, (tx) => addUsage(tx, tokens));
    if (kind === 'after-tool') refreshSoon(token);
    else if (kind !== 'before-tool') void refresh(token);
  });
  registry.on('hooks', ({ before, after }) => {
    const [earlier, transcript] = [before?.hooks?.transcriptPath, after.hooks?.transcriptPath];
    if (earlier && transcript && earlier !== transcript) followMove(earlier, transcript);
    if (transcript && after.archived && !before?.archived) cursors.delete(transcript);
  });
  return { hooks: { beforeRound: refresh } };
}
