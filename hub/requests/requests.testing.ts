import { EventBus } from '../events.ts';
import { Loop } from '../sessions/loop.testing.ts';
import { Requests } from './requests.ts';

export const CHATS = ['a18846fc-a0a8-42a2-8eee-4119b3b7d352', 'b18846fc-a0a8-42a2-8eee-4119b3b7d352'];

/** A `Loop` with its requests, and a session for each of `CHATS`. */
export class RequestLoop {
  loop;
  requests;
  tokens = [];

  static async start() {
    const hub = new RequestLoop();
    hub.loop = await Loop.start();
    await hub.#open();
    for (const composerId of CHATS)
      hub.tokens.push(await hub.loop.select({ composerId, cursorTitle: composerId }));
    return hub;
  }

  async restart(share) {
    this.loop.crash(share);
    await this.loop.boot();
    await this.#open();
  }

  async #open() {
    const { store, sessions, settings, clock } = this.loop;
    const rest = { events: new EventBus(), log: { error() {} }, env: {}, key: 'the-key-of-this-hub' };
    this.requests = await Requests.open({ store, sessions, settings, clock, ...rest });
  }

  asking(chat, asked, fields) {
    const origin = { client: 'claude', conversationId: CHATS[chat], token: this.tokens[chat], key: 'key' };
    const command = { kind: 'permission', tool: 'Bash', format: 'command', detail: 'make' };
    return { ...origin, asked: { ...command, ...asked }, ...fields };
  }
}
