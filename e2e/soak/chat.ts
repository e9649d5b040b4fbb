import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { bodyOf } from '../support/agent.ts';
import { digest, makeText } from './content.ts';
import { unread } from './judge.ts';
import { Sender } from './sender.ts';

const RENEW = { renewalOnly: true };

const isMessage = ({ result }) => result?.content[0].text.startsWith('[USER_MESSAGE]');

/** An agent in its loop: it reports, waits and reads, and after a failed call does whatever a model might. */
export class Chat {
  ledger;
  server;
  sender;
  token;
  #world;
  #random;
  #conversation = randomUUID();
  #open;
  #running;
  #stopping = false;
  /** The arguments of its next call. */
  #next;
  /** The arguments of the latest report, and its entry in the ledger. */
  #report;
  #renewals = 0;
  /** The server that has the report. Its next result answers for it. */
  #reportedTo;
  /** Whether its model names the last message that it read. */
  #namesMessages;
  #lastId;

  constructor(world, server, name) {
    this.#world = world;
    this.#random = world.random.fork();
    this.#namesMessages = this.#random.chance(0.5);
    this.server = server;
    this.sender = new Sender(world, this, world.random.fork());
    this.ledger = { name, sent: [], read: [], reports: [], stored: [] };
  }

  /** One is on the wire to the hub, or is the answer that the open call is about to get. */
  get hasMessageInFlight() {
    return this.sender.sending || (this.#open !== undefined && unread(this.ledger).length > 0);
  }

  async select() {
    this.token = await (await this.server.ready).select('Same title', {}, this.#meta());
    // An automatic message would end each call before the client gives it up.
    if (this.server.client.givesUpMs)
      await this.#world.home.post('/api/session/config', { token: this.token, sessionAutoContinue: false });
  }

  start() {
    this.#stopping = false;
    this.#running = this.#loop().catch(this.#world.fail);
  }

  stop() {
    this.#stopping = true;
    this.cancel();
    return this.#running;
  }

  /** The person's Esc, or a time-out that the client owns up to. */
  cancel() {
    this.#open?.cancel();
  }

  async #loop() {
    this.#next ??= this.#newReport();
    while (!this.#stopping) {
      this.#next = await this.#wait(await this.server.ready, this.#next);
      await sleep(this.#random.chance(0.05) ? this.#random.below(1000) : this.#random.below(10));
    }
  }

  /** Makes one call, and gives the arguments of the next. */
  async #wait(connection, args) {
    if (this.#stopping) return args;
    const [world, random, { client }] = [this.#world, this.#random, this.server];
    if (args !== RENEW) {
      this.#report.entry.times += 1;
      this.#reportedTo = connection;
    }
    const calledAt = world.tick();
    const renewal = args === RENEW ? ++this.#renewals : undefined;
    const seen = this.#namesMessages ? this.#lastId : undefined;
    const call = connection.wait(this.token, { ...args, renewal, seen }, this.#meta());
    let gaveUp = false;
    const giveUp = () => {
      gaveUp = true;
      call.abandon();
    };
    const timers = [
      client.givesUpMs && setTimeout(giveUp, client.givesUpMs),
      random.chance(0.04) && setTimeout(call.cancel, random.below(30)),
    ];
    this.#open = call;
    const result = await call;
    this.#open = undefined;
    for (const timer of timers) clearTimeout(timer);

    if (result.cancelled || result.died) {
      world.count(gaveUp ? 'silent time-outs' : result.died ? 'calls cut by a kill' : 'cancels');
      return this.#afterFailure(connection, { id: call.id, args, gaveUp });
    }
    if (client.cancelsAfterReply) call.cancel();
    return this.#read(result, { calledAt, answersReport: this.#reportedTo === connection });
  }

  #read(result, { calledAt, answersReport }) {
    const [, marker, id, repeat] = /^\[(\w+)\](?: id=(\S+)( repeat)?)?/.exec(result.text) ?? [];
    if (marker === 'RENEWAL') {
      this.#world.count('renewals');
      return RENEW;
    }
    if (marker !== 'USER_MESSAGE' && marker !== 'AUTO_CONTINUE')
      throw new Error(`${this.ledger.name} was told: ${result.text.slice(0, 300)}`);
    this.#report.entry.acknowledged ||= answersReport;
    this.#lastId = id;
    if (marker === 'USER_MESSAGE') {
      const body = bodyOf(result);
      const file = /bytes are in: (.*)/.exec(result.text.slice(0, -body.length))?.[1];
      const kept = file ? readFileSync(file, 'utf8') : body;
      // For a client that takes only short results, the file has the whole result and not just the message.
      const whole = kept.startsWith(`[USER_MESSAGE] id=${id}`) ? bodyOf({ text: kept }) : kept;
      const text = digest(whole.startsWith(body) ? whole : body);
      const images = digest(...result.content.slice(1).map(({ data }) => data));
      this.ledger.read.push({ id, text, images, repeat: repeat !== undefined, calledAt });
      this.#world.count(repeat ? 'read, marked repeat' : 'read');
    }
    return this.#newReport();
  }

  /** The agent is told to repeat its call. A model may as well renew, or say something new. */
  async #afterFailure(connection, { id, args, gaveUp }) {
    // A message that comes now goes to the call that nobody is listening to.
    if (gaveUp && !this.#world.resting) {
      this.sender.sendOne();
      await sleep(this.#random.below(2000));
    }
    const isDropped = gaveUp && connection.ignored.some((answer) => answer.id === id && isMessage(answer));
    const next = this.#random.pick(
      gaveUp ? [args, RENEW, undefined, undefined] : [args, args, RENEW, undefined],
    );
    if (isDropped)
      this.#world.count(`messages dropped in silence, then ${next ? 'a retry' : 'a new report'}`);
    return next ?? this.#newReport();
  }

  #newReport() {
    const { reports, name } = this.ledger;
    const prompt = makeText(this.#random, `Report ${reports.length} of ${name}`);
    this.#report = { args: { prompt }, entry: { text: digest(prompt), times: 0, acknowledged: false } };
    reports.push(this.#report.entry);
    return this.#report.args;
  }

  #meta() {
    const progressToken = this.#world.tick();
    return { progressToken, ...this.server.client.meta?.(this.#conversation, `call_${progressToken}`) };
  }
}
