import type { Connection } from './connection.ts';
import type { Parts } from './parts.ts';
import type { InboundMessage } from './service.ts';

/** As long as Telegram keeps a message. */
const LOOK_BACK_MS = 24 * 60 * 60_000;
/** For the service's clock, and for a message that it had yet to list. */
const OVERLAP_MS = 10 * 60_000;

/**
 * Slack and Feishu give up on an event that finds no hub, so the chat itself is read for what was missed. Gives the
 * function to call on each connection. `take` drops what it has had.
 */
export function catchingUp(
  { hub: { clock }, table }: Parts,
  connection: Connection,
  take: (message: InboundMessage) => Promise<void>,
): () => void {
  let readUpTo = 0;
  let latest = 0;

  async function read(): Promise<void> {
    const channel = table.get(connection.id);
    const { chat, since: pairedAt } = (channel?.twoWay && channel.person) || {};
    if (!chat || !pairedAt) return;
    const now = clock.now();
    const since = Math.max(pairedAt, now - LOOK_BACK_MS, readUpTo - OVERLAP_MS);
    const missed: InboundMessage[] = [];
    try {
      for await (const message of (await connection.bot()).history?.(chat, since) ?? [])
        if (message.at >= since) missed.push(message);
    } finally {
      await Promise.all(missed.sort((a, b) => a.at - b.at).map(take));
    }
    readUpTo = now;
  }

  async function keepTrying(turn: number): Promise<void> {
    for (let failures = 0; turn === latest && !connection.signal.aborted; failures++) {
      const error = await read().catch((failure: unknown) => failure);
      connection.note('history', error);
      if (!error) return;
      await connection.backOff(error, failures);
    }
  }

  return () => void keepTrying(++latest);
}
