import * as z from 'zod';
import { CHANNEL_WORDS } from '../../core/channels/words.ts';
import { digestOf } from '../lib/digest.ts';
import { catchingUp } from './catch-up.ts';
import { announce, type Connection } from './connection.ts';
import type { Inbox } from './inbox.ts';
import type { Notifier } from './notifier.ts';
import type { Outbox } from './outbox.ts';
import { isCode, withoutDressing } from './pairing.ts';
import type { Parts } from './parts.ts';
import { openPresses } from './presses.ts';
import type { InboundMessage, Listener } from './service.ts';

/** Far more than a person sends in the hours for which a service repeats an event. */
const MAX_REMEMBERED = 5000;

/** The gate for all that comes in: only the paired person, in their direct chat, and each event once. */
export async function openListener(parts: Parts, outbox: Outbox, notifier: Notifier, inbox: Inbox) {
  const { hub, table } = parts;
  const { store, clock, settings } = hub;
  const seen = await store.table('channelEvents', z.number());
  const press = openPresses(parts, outbox, notifier, inbox);

  /** Our id for the event, unless it is a repeat. It is written together with whatever the event does. */
  function admit(channel: string, eventId: string): string | undefined {
    const id = digestOf([channel, eventId]);
    if (seen.has(id)) return undefined;
    seen.set(id, clock.now());
    for (const [old] of seen.entries()) {
      if (seen.size <= MAX_REMEMBERED) break;
      seen.delete(old);
    }
    return id;
  }

  function isPerson(id: string, { sender, chat }: { sender: string; chat: string }): boolean {
    const channel = table.get(id);
    return !!channel?.twoWay && channel.person?.id === sender && channel.person.chat === chat;
  }

  function pair({ id, secrets }: Connection, message: InboundMessage): void {
    const channel = table.get(id);
    if (!channel?.twoWay || channel.person || !isCode(secrets.pairing, message, clock.now())) return;
    const { sender, chat, at: since } = message;
    const person = { id: sender, chat, since, codeExpiresAt: secrets.pairing?.expiresAt };
    table.set(id, { ...channel, person });
    admit(id, message.id);
    const words = CHANNEL_WORDS[settings.language];
    outbox.add(id, { title: words.paired, text: words.help });
    notifier.review();
    store.whenSettled(() => announce(hub));
  }

  async function take(connection: Connection, message: InboundMessage): Promise<void> {
    const { id: eventId, sender, chat, isDirect, ...said } = message;
    if (!isDirect) return;
    if (!isPerson(connection.id, message)) pair(connection, message);
    // The code is for no agent, even when it is sent twice.
    else if (withoutDressing(said.text) !== connection.secrets.pairing?.code) {
      const id = admit(connection.id, eventId);
      if (id) inbox.add({ ...said, id, channel: connection.id });
    }
    await store.saved();
  }

  return (connection: Connection): Omit<Listener, 'failed'> => {
    /** A press waits for the id of its message, by which a forwarded copy is known. What follows keeps its place. */
    let turn: Promise<unknown> | undefined;
    return {
      connected: catchingUp(parts, connection, (message) => take(connection, message)),

      async message(message) {
        await turn;
        return take(connection, message);
      },

      async press(event) {
        if (!isPerson(connection.id, event)) return undefined;
        turn = outbox.untilSent(event.data) ?? turn;
        await turn;
        const toast = admit(connection.id, event.id) && (await press(connection.id, event));
        await store.saved();
        return { toast };
      },
    };
  };
}
