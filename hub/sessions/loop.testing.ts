import { toolArguments } from '../../core/api/tools.ts';
import { CATALOG } from '../capabilities.ts';
import { EventBus } from '../events.ts';
import { FakeClock } from '../lib/clock.testing.ts';
import { SettingsStore } from '../settings.ts';
import { MemoryDisk, Platter } from '../store/memory-disk.testing.ts';
import { Store } from '../store/store.ts';
import { Attachments } from './attachments.ts';
import { combineHooks } from './loop-hooks.ts';
import { openSessions } from './sessions.ts';

/** The real rules, store and sessions, on a fake clock and a disk in memory. */
export class Loop {
  clock = new FakeClock();
  platter = new Platter();
  damaged = [];
  hooks = [];
  /** What every workspace looks like now. */
  fingerprint = 'unchanged';
  disk;
  store;
  settings;
  sessions;
  #counter = 0;
  #lastIds = new Map();

  static async start(settings = {}) {
    const loop = await new Loop().boot();
    loop.settings.change(settings);
    await loop.store.saved();
    return loop;
  }

  async boot() {
    this.disk = new MemoryDisk(this.platter);
    this.store = await Store.open({
      disk: this.disk,
      sessionTables: CATALOG.sessionTables,
      onDamage: ({ copy, file }) => this.damaged.push(copy ?? file),
      onCompactionError() {},
      compactAfterBytes: 4000,
    });
    this.store.compactIfOwed();
    this.settings = await SettingsStore.open(this.store, { PCHAT_LANG: 'en' });
    const loopHooks = combineHooks(this.hooks);
    this.sessions = await openSessions({
      catalog: CATALOG,
      store: this.store,
      settings: this.settings,
      clock: this.clock,
      events: new EventBus(),
      log: { info() {}, error() {} },
      attachments: new Attachments('unused', loopHooks.beforeImage),
      loopHooks,
      fingerprintOf: async () => this.fingerprint,
      randomHex: (bytes) => (++this.#counter).toString(16).padStart(bytes * 2, '0'),
    });
    // The gate looks at real folders, which would take real time.
    this.sessions.binding.preflight = async () => '[GATE] PASS';
    return this;
  }

  crash(share) {
    this.disk.crash(share);
    this.clock.dropTimers();
  }

  /** A tool call as an MCP server would relay it. `caller` overrides what the server says. */
  call(tool, args, { signal = new AbortController().signal, ...caller } = {}) {
    const sequence = ++this.#counter;
    const call = {
      callId: `call${sequence}`,
      sequence,
      ageMs: 0,
      serverId: 'server',
      client: 'test',
      receipts: [],
    };
    return this.sessions.tools.call(
      { ...call, tool, arguments: toolArguments.parse(args), ...caller },
      signal,
    );
  }

  async select(args = {}, caller = {}) {
    const { text } = await this.call('select_conversation', { cursorTitle: 'A chat', ...args }, caller);
    return /ct_\w+/.exec(text)[0];
  }

  /**
   * Starts a wait whose result, once there, is written to the client. `text` stays undefined while it holds.
   * It names the last message as read, unless the report has `seen: null`.
   */
  wait(token, report = {}, caller = {}) {
    const args = {
      seen: this.#lastIds.get(token),
      ...(typeof report === 'string' ? { prompt: report } : report),
    };
    const callId = `call${++this.#counter}`;
    const { tools } = this.sessions;
    const wait = { text: undefined };
    this.call('wait_for_user_input', { token, ...args }, { holdMs: 24 * 3_600_000, callId, ...caller }).then(
      ({ text }) => {
        wait.text = text;
        this.#lastIds.set(token, /^\S+ id=(\S+)/.exec(text)?.[1]);
        tools.takeReceipts([{ callId, outcome: 'written' }]);
      },
      (error) => Object.assign(wait, { error }),
    );
    return wait;
  }

  /** The result of a wait, if it comes within `withinMs`. */
  async next(token, report, withinMs = 10_000, caller = {}) {
    const wait = this.wait(token, report, caller);
    await this.clock.advance(withinMs);
    return wait.text;
  }

  async reply(token, text, fields = {}) {
    const answer = await this.sessions.replies.send({ token, text, source: 'user', ...fields });
    await this.clock.advance();
    return answer;
  }

  async act(token, rule) {
    this.sessions.registry.change(token, rule);
    await this.clock.advance();
  }

  view(token) {
    return this.sessions.view(this.sessions.registry.require(token));
  }

  async history(token) {
    const messages = [];
    for await (const message of this.store.history(token)) messages.unshift(message);
    return messages;
  }
}

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;

/** A loop with these settings, and one session selected with these arguments. */
export async function started(settings = {}, args = {}) {
  const loop = await Loop.start(settings);
  return { loop, token: await loop.select(args) };
}
