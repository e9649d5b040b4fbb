// A seeded world of agents and one person, around the real rules and store. Agents relay as the MCP server does.
import { seeded } from '../../core/random.testing.ts';
import { needsOf } from '../../core/session/needs.ts';
import { askRound, setPaused } from '../../core/session/person.ts';
import { Waking } from '../waking/waking.ts';
import { Loop } from './loop.testing.ts';

const MAX_ROUNDS = 2;
const HOLD_MS = 90_000;
const SCRIPT_TEXT = 'yes, says a script';

function check(holds, rule) {
  if (!holds) throw new Error(rule);
}

/** One agent, its MCP server, and what the person has done in its session. */
class Chat {
  sent = [];
  seen = [];
  /** Calls that the server still relays. The client listens only to `current`. */
  calls = new Set();
  current;
  latest;
  receipts = [];
  server = 0;
  nextArgs;
  question;
  pausedAt;
  typingUntil = 0;
  ended = false;
  toldToEnd = false;
  /** Whether its model names the last message that it read. */
  namesMessages = false;
  lastId;
  /** Hangs up its waker, while it has one. */
  dropWaker;
  overdueSince;
  /** By the id of the person's message: the rounds that had been charged when it went out. */
  roundsBefore = new Map();

  constructor(token, conversationId) {
    Object.assign(this, { token, conversationId });
  }
}

export class Simulation {
  /** How often each kind of event happened, so that a test can tell that the run was no easy one. */
  counts = {};
  #random;
  #loop;
  #waking;
  #chats = [];
  #tick = 0;
  #life = 0;
  #failure;

  constructor(seed) {
    this.#random = seeded(seed);
  }

  async run(steps) {
    this.#loop = await Loop.start({ maxRounds: MAX_ROUNDS, autoContinueDelayMs: 5000 });
    for (const conversationId of ['chat-a', 'chat-b', 'chat-c']) {
      this.#chats.push(new Chat(await this.#loop.select({}, { conversationId }), conversationId));
    }
    for (const chat of this.#chats) chat.namesMessages = this.#random() < 0.5;
    this.#watchHub();
    // The seed also picks how often each thing happens, so that some runs are all crashes and some have none.
    const actions = Object.entries(this.#actions).flatMap(([name, [weight, act]]) =>
      Array(Math.round(weight * (0.4 + 1.2 * this.#random()))).fill({ name, act }),
    );
    for (let step = 0; step < steps; step++) {
      const { name, act } = this.#random.pick(actions);
      this.#tick += 1;
      if (await act(this.#random.pick(this.#chats))) this.#count(name);
      await this.#settle();
      for (const chat of this.#chats) this.#checkNoStall(chat, { hasElapsed: name === 'elapse' });
    }
    await this.#heal();
    for (const chat of this.#chats) await this.#checkOutcome(chat);
  }

  #actions = {
    write: [30, () => this.#loop.disk.finishWrite()],
    send: [8, (chat) => this.#send(chat)],
    wait: [16, (chat) => this.#wait(chat)],
    read: [14, (chat) => this.#read(chat)],
    receipts: [5, (chat) => this.#sendReceipts(chat)],
    elapse: [8, () => this.#loop.clock.advance(this.#random.pick([1000, 6000, 25_000]))],
    jump: [1, () => this.#loop.clock.jump(this.#random.pick([-3_600_000, 6 * 3_600_000]))],
    cancel: [2, (chat) => this.#cancel(chat)],
    timeOut: [2, (chat) => this.#timeOut(chat)],
    dropResult: [3, (chat) => this.#dropResult(chat)],
    killServer: [1, (chat) => this.#killServer(chat)],
    crash: [1.2, () => this.#crash()],
    fillDisk: [2, () => Object.assign(this.#loop.platter, { full: this.#random() < 0.25 }).full],
    script: [1, (chat) => this.#script(chat)],
    askAnother: [3, (chat) => this.#askAnother(chat)],
    pause: [1, (chat) => this.#pause(chat)],
    type: [1, (chat) => this.#type(chat)],
    hook: [2, (chat) => this.#hook(chat)],
    failTurn: [2, (chat) => this.#failTurn(chat)],
    arm: [3, (chat) => this.#arm(chat)],
    dropWaker: [0.7, (chat) => chat.dropWaker?.()],
    guess: [1, (chat) => this.#guess(chat)],
  };

  #count(name) {
    this.counts[name] = (this.counts[name] ?? 0) + 1;
  }

  async #settle() {
    await new Promise(setImmediate);
    if (this.#failure) throw this.#failure;
  }

  /** What a dead hub would have answered reaches nobody. */
  #onAnswer(promise, succeed, fail = () => {}) {
    const life = this.#life;
    const whileAlive = (run) => (value) => life === this.#life && run(value);
    const refused = (error) => (error.status === 409 || error.status > 500 ? fail() : Promise.reject(error));
    promise.then(whileAlive(succeed), whileAlive(refused)).catch((error) => {
      this.#failure ??= error;
    });
  }

  #watchHub() {
    const { disk, sessions, clock } = this.#loop;
    disk.manual = true;
    this.#waking = new Waking(this.#loop);
    sessions.registry.changed.subscribe(({ before, after }) => {
      const chat = this.#chats.find(({ token }) => token === after.token);
      const isNew = after.outgoing && after.outgoing.callId !== before?.outgoing?.callId;
      if (isNew) chat.roundsBefore.set(after.outgoing.message.id, after.totalRounds);
      if (
        isNew &&
        after.outgoing.message.source === 'auto' &&
        (chat.pausedAt || clock.now() < chat.typingUntil)
      ) {
        this.#failure ??= new Error("4: an automatic message overrode the person's pause or typing");
      }
      if (isNew && after.outgoing.message.source === 'script' && chat.pausedAt)
        this.#failure ??= new Error("4: a script got past the person's pause");
      const isWoken =
        after.wakes && after.wakes.at !== before.wakes?.at && after.wakes.count > (before.wakes?.count ?? 0);
      if (isWoken && chat.pausedAt) this.#failure ??= new Error("4: a wake overrode the person's pause");
      if (after.dialogueState === 'ENDED' && !chat.ended)
        this.#failure ??= new Error('1: a session ended by itself');
    });
  }

  #send(chat, { mayEnd = true } = {}) {
    const { token, sent } = chat;
    const ends = mayEnd && this.#random() < 0.01;
    const unsure = sent.find(({ acknowledged }) => !acknowledged);
    const text = ends ? 'end persistent chat' : `secret words for ${token} at ${this.#tick}`;
    const message = unsure ?? { id: `id${this.#tick}`, text, steer: this.#random() < 0.15 };
    if (!unsure) sent.push(message);
    message.triedAt = this.#tick;
    chat.ended ||= !message.text.startsWith('secret');
    Object.assign(chat, { pausedAt: undefined, pauseAskedAt: undefined, typingUntil: 0 });
    this.#onAnswer(this.#loop.sessions.replies.send({ token, source: 'user', ...message }), () => {
      message.acknowledged = true;
    });
    return true;
  }

  /** The agent uses its own token, with no key. */
  #script({ token, ended }) {
    const { replies, registry } = this.#loop.sessions;
    if (ended) return false;
    if (this.#random() < 0.5) registry.change(token, askRound);
    else this.#onAnswer(replies.send({ token, source: 'script', text: SCRIPT_TEXT, steer: true }), () => {});
    return true;
  }

  /** A new agent takes over from one that died after it had asked. */
  #askAnother(chat) {
    if (!chat.question || chat.current) return false;
    this.#killServer(chat);
    this.#ask(chat);
    return true;
  }

  #ask(chat) {
    chat.question = { askedAt: this.#tick, text: `question ${this.#tick}` };
    chat.nextArgs = { prompt: chat.question.text, status: 'question' };
  }

  #wait(chat, { mayAsk = true } = {}) {
    if (chat.current || chat.toldToEnd) return false;
    if (!chat.nextArgs) {
      if (mayAsk && this.#random() < 0.15) this.#ask(chat);
      else chat.nextArgs = { prompt: `report ${this.#tick}` };
    }
    const openedAt = this.#loop.clock.elapsed;
    const args = { ...chat.nextArgs, seen: chat.namesMessages ? chat.lastId : undefined };
    chat.current = { callId: `sim${this.#tick}`, sequence: this.#tick, args, openedAt };
    chat.latest = chat.current;
    chat.calls.add(chat.current);
    this.#relay(chat, chat.current);
    return true;
  }

  #relay(chat, call) {
    const { token, conversationId, server } = chat;
    const { callId, sequence } = call;
    const ageMs = this.#loop.clock.elapsed - call.openedAt;
    call.connection = new AbortController();
    const caller = {
      callId,
      sequence,
      ageMs,
      conversationId,
      serverId: `${token}/${server}`,
      holdMs: HOLD_MS,
    };
    const options = { ...caller, receipts: [...chat.receipts], signal: call.connection.signal };
    this.#onAnswer(
      this.#loop.call('wait_for_user_input', { token, ...call.args }, options),
      (result) => Object.assign(call, { result }),
      () => Object.assign(call, { connection: undefined }),
    );
  }

  /** The server gets an answer and writes it, or tries a broken call again. */
  #read(chat) {
    const call = this.#random.pick([...chat.calls]);
    const isSuperseded = call !== chat.latest;
    if (call && !call.result && !call.connection) {
      if (!isSuperseded) this.#relay(chat, call);
      else if (chat.calls.delete(call)) chat.receipts.push({ callId: call.callId, outcome: 'unwritten' });
    }
    if (!call?.result) return false;
    chat.calls.delete(call);
    const ageMs = this.#loop.clock.elapsed - call.openedAt;
    const outcome = isSuperseded ? 'cancelled' : 'written';
    if (call.result.wantsReceipt) chat.receipts.push({ callId: call.callId, outcome, ageMs });
    if (call !== chat.current) return true;
    chat.current = undefined;
    this.#see(chat, call.result.text);
    return true;
  }

  #see(chat, text) {
    const [, marker, id, repeat] = /^\[(\w+)\](?: id=(\S+)( repeat)?)?/.exec(text);
    this.#count(repeat ? 'repeat' : marker);
    chat.nextArgs = marker === 'RENEWAL' ? { renewalOnly: true } : undefined;
    chat.toldToEnd = marker === 'ENDED';
    chat.lastId = id ?? chat.lastId;
    check(marker !== 'RELEASED', '1: a live wait was let go');
    check(marker !== 'AUTO_CONTINUE' || !chat.question, '4: an automatic message answered a question');
    if (marker !== 'USER_MESSAGE') return;
    if (text.endsWith(SCRIPT_TEXT)) return check(!chat.question, '4: a script answered a question');
    const message = chat.sent.find((each) => each.id === id && text.endsWith(each.text));
    check(message, '5: a message reached the wrong session');
    check(repeat || !chat.seen.includes(id), '3: a message came twice without saying so');
    check(
      !chat.question || message.triedAt > chat.question.askedAt,
      '4: an older message answered a question',
    );
    check(
      !chat.question || text.includes(`"${chat.question.text}"`),
      '4: an answer landed on another question',
    );
    if (chat.question) message.wasAnswer = true;
    chat.question = undefined;
    chat.seen.push(id);
  }

  #sendReceipts(chat) {
    const receipts = [...chat.receipts];
    this.#loop.sessions.tools.takeReceipts(receipts);
    this.#onAnswer(this.#loop.store.saved(), () => {
      chat.receipts = chat.receipts.filter((receipt) => !receipts.includes(receipt));
    });
  }

  /** After a failed call an agent may say something new, unless it is still after an answer. */
  #afterFailedCall(chat, call) {
    chat.current = undefined;
    chat.nextArgs = chat.question ? call.args : undefined;
  }

  #cancel(chat) {
    const call = chat.current;
    if (!call) return false;
    const crossed = call.result?.wantsReceipt && this.#random() < 0.5;
    const outcomes = crossed ? ['written', 'cancelled'] : ['unwritten'];
    chat.receipts.push(...outcomes.map((outcome) => ({ callId: call.callId, outcome })));
    chat.calls.delete(call);
    call.connection?.abort();
    this.#afterFailedCall(chat, call);
    return true;
  }

  /** The client gives up without a word, and the agent makes the same call again or goes on. */
  #timeOut(chat) {
    const call = chat.current;
    if (!call || call.result || this.#loop.clock.elapsed - call.openedAt < 30_000) return false;
    this.#afterFailedCall(chat, call);
    if (this.#random() < 0.5) chat.nextArgs = call.args;
    return true;
  }

  /** The server writes a message to a call that its client gave up at 21 s, and the agent goes on without it. */
  #dropResult(chat) {
    const call = chat.current;
    const ageMs = call && this.#loop.clock.elapsed - call.openedAt;
    if (!call?.result?.wantsReceipt || ageMs < 21_000) return false;
    chat.calls.delete(call);
    chat.receipts.push({ callId: call.callId, outcome: 'written', ageMs });
    this.#afterFailedCall(chat, call);
    return true;
  }

  #killServer(chat) {
    for (const { connection } of chat.calls) connection?.abort();
    if (chat.current) this.#afterFailedCall(chat, chat.current);
    Object.assign(chat, { calls: new Set(), receipts: [], server: chat.server + 1 });
    return true;
  }

  async #crash() {
    if (this.#loop.disk.busy) this.#count('torn');
    this.#life += 1;
    this.#loop.crash(() => this.#random.pick([0, 1, this.#random()]));
    for (const chat of this.#chats) {
      Object.assign(chat, { typingUntil: 0, dropWaker: undefined });
      for (const call of chat.calls)
        Object.assign(call, { connection: undefined, result: this.#random.pick([call.result, undefined]) });
    }
    await this.#loop.clock.advance(this.#random.pick([0, 40_000]));
    await this.#loop.boot();
    this.#watchHub();
    return true;
  }

  #pause(chat) {
    const askedAt = this.#tick;
    chat.pauseAskedAt = askedAt;
    this.#loop.sessions.registry.change(chat.token, (tx) => setPaused(tx, true));
    this.#onAnswer(this.#loop.store.saved(), () => {
      if (chat.pauseAskedAt === askedAt) chat.pausedAt = askedAt;
    });
  }

  #type(chat) {
    chat.typingUntil = this.#loop.clock.now() + 30_000;
    this.#loop.sessions.registry.setTyping(chat.token, chat.typingUntil);
  }

  #hook({ conversationId, calls }) {
    if (calls.size > 0) return false;
    const event = this.#random.pick([
      { kind: 'before-tool' },
      { kind: 'after-tool' },
      { kind: 'stop', outcome: 'completed' },
    ]);
    const answer = this.#loop.sessions.hooks.handle({ client: 'test', conversationId, ...event });
    check(!JSON.stringify(answer).includes('secret words'), "2: a hook carried the person's words");
    return true;
  }

  #failTurn({ conversationId, calls }) {
    if (calls.size > 0) return false;
    const [outcome, failure] = this.#random.pick([
      ['error', {}],
      ['error', { isFinal: true }],
      ['rate-limit', {}],
      ['rate-limit', { resetsAt: this.#loop.clock.now() + 40_000 }],
    ]);
    this.#loop.sessions.hooks.handle({ client: 'test', conversationId, kind: 'stop', outcome, failure });
    return true;
  }

  #arm(chat) {
    const connection = new AbortController();
    const dropWaker = () => {
      chat.dropWaker = undefined;
      connection.abort();
      return true;
    };
    chat.dropWaker = dropWaker;
    this.#onAnswer(this.#waking.hold(chat.conversationId, connection.signal), (text) => {
      if (chat.dropWaker === dropWaker) chat.dropWaker = undefined;
      if (text) this.#count('woken');
      check(!text?.includes('secret words'), "2: a wake-up carried the person's words");
    });
    return true;
  }

  /** An OFF chat goes on at a stated time, and does so, or the person has been told or has paused it. */
  #checkNoStall(chat, { hasElapsed }) {
    const { clock } = this.#loop;
    const view = this.#loop.view(chat.token);
    const isOverdue = chat.dropWaker && view.wakeable && view.resumesAt < clock.now();
    chat.overdueSince = isOverdue ? (chat.overdueSince ?? clock.elapsed) : undefined;
    // After the clock has jumped, the hub takes up to a minute to notice.
    check(
      !isOverdue || clock.elapsed - chat.overdueSince <= 60_000,
      '6: a chat did not go on when it was due',
    );
    if (view.dialogueState !== 'OFF') return;
    const isTold = view.paused || needsOf(view).length > 0;
    const isDueToBlock = view.wakeable && view.spent.rounds >= MAX_ROUNDS && !(hasElapsed && chat.dropWaker);
    check(isTold || view.resumesAt || isDueToBlock, '6: a chat stalled in silence');
  }

  #guess({ token }) {
    const [args, conversationId] = this.#random.pick([
      [{ token: token.slice(0, -1) }, undefined],
      [{ cursorTitle: 'A chat' }, ''],
      [{ composerId: 'null' }, 'null'],
      [{ token }, 'some-other-chat'],
    ]);
    this.#onAnswer(this.#loop.call('wait_for_user_input', args, { conversationId }), ({ text }) =>
      check(/^\[(TOKEN_|ENDED)/.test(text), '5: a session was guessed'),
    );
  }

  /** No more faults: the person answers what is asked, and the agents go on until nothing is left. */
  async #heal() {
    const { disk, platter, clock } = this.#loop;
    Object.assign(platter, { full: false });
    disk.manual = false;
    while (disk.busy) disk.finishWrite();
    const isDone = (chat) =>
      chat.ended || chat.sent.every(({ id, withdrawn }) => withdrawn || chat.seen.includes(id));
    for (let round = 0; round < 200 && !this.#chats.every(isDone); round++) {
      for (const chat of this.#chats.filter((each) => !isDone(each))) {
        this.#tick += 1;
        if (chat.question || chat.sent.some(({ acknowledged }) => !acknowledged))
          this.#send(chat, { mayEnd: false });
        this.#tick += 1;
        this.#wait(chat, { mayAsk: false });
        await this.#settle();
        this.#read(chat);
        await this.#findWithdrawn(chat);
      }
      await clock.advance(1000);
    }
    await this.#crash();
  }

  /** The one way for a message not to arrive: it answers a question that is gone, and the person is told. */
  async #findWithdrawn({ token, sent }) {
    const history = await this.#loop.history(token);
    for (const [place, { id, source, state, answerTo }] of history.entries()) {
      if (source !== 'user' || state !== 'withdrawn') continue;
      check(answerTo && history[place + 1]?.note === 'answer-withdrawn', `3: ${id} was withdrawn in silence`);
      sent.find((each) => each.id === id).withdrawn = true;
      this.#count('withdrawn');
    }
  }

  async #checkOutcome({ token, sent, seen, ended, roundsBefore }) {
    const { queue, outgoing } = this.#loop.sessions.registry.require(token);
    const pending = [...Object.values(queue), ...(outgoing ? [outgoing] : [])].map(({ message }) => message);
    const messages = [...(await this.#loop.history(token)), ...pending];
    const stored = messages.map(({ id }) => id);
    let [unattendedRounds, charged] = [0, 0];
    for (const { id, source, state, round } of messages) {
      if (source === 'user') charged = roundsBefore.get(id) ?? charged;
      // A script's reply that came back and was overtaken has been paid for from the budget before.
      const isRound = source === 'auto' || (source === 'script' && state !== 'queued' && !(round <= charged));
      unattendedRounds = source === 'user' ? 0 : unattendedRounds + Number(isRound);
      check(unattendedRounds <= MAX_ROUNDS, '1: the spending did not end');
    }
    check(this.#loop.damaged.length === 0, '3: a torn write was taken for damage');
    for (const { id, acknowledged, withdrawn } of sent) {
      const copies = stored.filter((each) => each === id).length;
      check(acknowledged ? copies === 1 : copies <= 1, `3: ${id} is stored ${copies} times`);
      check(ended || withdrawn || seen.includes(id), `3: ${id} never reached its agent`);
    }
    const plain = sent.filter(({ id, steer, wasAnswer }) => !steer && !wasAnswer && seen.includes(id));
    const places = plain.map(({ id }) => seen.indexOf(id));
    check(
      places.every((place, index) => index === 0 || place > places[index - 1]),
      '3: messages arrived out of order',
    );
  }
}
