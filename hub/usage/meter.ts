import * as z from 'zod';
import { USAGE_READERS } from '../../clients/usage/readers.ts';
import type { Hub } from '../hub.ts';
import { findFiles } from '../kit/find-files.ts';
import { cursor, type Reading, readTranscript } from './transcript.ts';

/** The reply that starts a session is written a moment before the session exists. */
const LEAD_MS = 60_000;

/** Keeps each session's `stretch.tokens` up with its client's transcript. No wait or reply waits for it. */
export async function meterUsage(hub: Hub): Promise<void> {
  const { registry, hooks, waits } = hub.sessions;
  /** By transcript, so that two plans in one chat do not both pay for a reply. */
  const cursors = await hub.store.table('transcripts', z.record(z.string(), cursor));
  const reads = new Map<string, Promise<void>>();
  let stopped = false;
  hub.onStop(() => {
    stopped = true;
  });

  function refresh(token: string): Promise<void> {
    const transcript = registry.get(token)?.hooks?.transcriptPath;
    if (!transcript) return Promise.resolve();
    const next: Promise<void> = Promise.resolve(reads.get(transcript))
      .then(() => read(token, transcript))
      .catch((error: unknown) => hub.log.error('usage not read', error))
      .finally(() => reads.get(transcript) === next && reads.delete(transcript));
    reads.set(transcript, next);
    return next;
  }

  async function read(token: string, transcript: string): Promise<void> {
    const { client, stretch } = registry.require(token);
    const reader = USAGE_READERS[client ?? ''];
    if (!reader) return;
    const folder = reader.subagentFolder?.(transcript);
    const subagents = folder ? await findFiles(folder, 0, (name) => name.endsWith('.jsonl')) : [];
    for (const path of [transcript, ...subagents]) {
      const reading = await readTranscript(
        path,
        reader,
        cursors.get(transcript)?.[path],
        stretch.startedAt - LEAD_MS,
      );
      if (!reading || stopped) continue;
      cursors.set(transcript, { ...cursors.get(transcript), [path]: reading.cursor });
      charge(token, reading);
    }
  }

  function charge(token: string, { tokens, costUsd }: Reading): void {
    if (tokens === undefined) return;
    registry.change(token, ({ session: { stretch } }) => {
      stretch.tokens = (stretch.tokens ?? 0) + tokens;
      if (costUsd !== undefined) stretch.costUsd = (stretch.costUsd ?? 0) + costUsd;
    });
  }

  waits.beforeRound.push(refresh);
  waits.opened.subscribe((token) => void refresh(token));
  hooks.applied.subscribe(({ token, event }) => event.kind !== 'before-tool' && void refresh(token));
  registry.changed.subscribe(({ before, after }) => {
    const transcript = after.hooks?.transcriptPath;
    if (transcript && after.archived && !before?.archived) cursors.delete(transcript);
  });
}
