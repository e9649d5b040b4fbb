import { setTimeout as sleep } from 'node:timers/promises';
import { digest, makeImages, makeText } from './content.ts';

/** Writes to one session. It retries under the same id until it has had a yes or a no. */
export class Sender {
  /** Messages that it has been asked to send, and has no last answer to yet. */
  owed = 0;
  /** A request is on the wire. */
  sending = false;
  /** A script's messages go behind the person's, so that one sender is only ever one of the two. */
  hasKey;
  #world;
  #chat;
  #random;

  constructor(world, chat, random) {
    this.hasKey = world.chats.length % 3 !== 2;
    this.#world = world;
    this.#chat = chat;
    this.#random = random;
  }

  sendOne() {
    if (++this.owed === 1) this.#run().catch(this.#world.fail);
  }

  async #run() {
    for (; this.owed > 0; this.owed--) await this.#send();
  }

  async #send() {
    const [world, chat, random] = [this.#world, this.#chat, this.#random];
    const { sent, name } = chat.ledger;
    const id = `${name}-${sent.length}`;
    // A script's markers are escaped, which would count as a change of its text.
    const text = makeText(random, id, { bulky: world.bulky, markers: this.hasKey });
    const images = makeImages(random);
    const steer = random.chance(0.08);
    const message = { id, steer, text: digest(text), images: digest(...images.map(({ data }) => data)) };
    sent.push(message);
    if (images.length > 0) world.count('messages with images');
    if (text.length > 5000) world.count('long messages');

    const request = { body: { token: chat.token, id, text, steer, images }, key: this.hasKey };
    const cancels = random.chance(0.06);
    for (;;) {
      this.sending = true;
      const { status, body } = await world.home.request('POST', '/api/reply', request).catch(() => ({}));
      this.sending = false;
      if (status === 200) {
        message.acknowledgedAt = world.tick();
        world.count('acknowledged');
        if (!this.hasKey) world.count('acknowledged without the key');
        // The result is on its way just now, so the cancel may cross it.
        if (cancels) chat.cancel();
        return;
      }
      if (status && status !== 507) throw new Error(`${id} got ${status}: ${JSON.stringify(body)}`);
      if (status && !world.disk.full && !world.disk.wasJustFull) throw new Error(`${id} got 507 with room`);
      if (status && random.chance(0.5)) return world.count('refused with 507');
      world.count('sends retried');
      await world.hub.whenUp();
      await sleep(random.below(status ? 500 : 50));
    }
  }
}
