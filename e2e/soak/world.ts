import { EventEmitter, once } from 'node:events';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Home, killAndWait } from '../support/home.ts';
import { Chat } from './chat.ts';
import { digest } from './content.ts';
import { HubProcess } from './hub-process.ts';
import { unread } from './judge.ts';
import { CLIENTS, Server } from './server.ts';

const PROBE = fileURLToPath(new URL('heap-probe.program.ts', import.meta.url));
/** With nothing read or acknowledged for this long, the rest is not coming. */
const STUCK_MS = 90_000;

/** One home with its hub, its clients and their chats, and a count of all that happens to them. */
export class World {
  home = new Home({ NODE_OPTIONS: `--require ${JSON.stringify(PROBE)}` });
  hub = new HubProcess(this);
  servers = [];
  chats = [];
  counts = {};
  /** Senders write long texts, so that a compaction comes soon. */
  bulky = false;
  resting = true;
  random;
  disk;
  fail;
  /** Rejects at the first thing that must never happen. */
  failed = new Promise((_, reject) => (this.fail = reject));
  #ticks = 0;
  #happenings = new EventEmitter();
  #ending = new WeakSet();

  constructor({ random, disk }) {
    Object.assign(this, { random, disk });
  }

  async open(sessions) {
    await this.hub.start();
    // A script's messages are rounds, and nobody is there to resume a spent budget.
    await this.home.post('/api/settings', { maxRounds: 1_000_000, maxDailyRounds: 1_000_000 });
    const clients = Object.values(CLIENTS);
    while (this.chats.length < sessions) {
      const client = clients[this.servers.length % clients.length];
      const server = new Server(this, client, this.servers.length);
      this.servers.push(server);
      while (server.chats.length < (client.chats ?? 1) && this.chats.length < sessions) {
        const chat = new Chat(this, server, `chat${this.chats.length}`);
        server.chats.push(chat);
        this.chats.push(chat);
      }
      await server.ready;
    }
    for (const chat of this.chats) await chat.select();
    this.resume();
  }

  resume() {
    if (!this.resting) return;
    this.resting = false;
    for (const chat of this.chats) chat.start();
  }

  tick() {
    return ++this.#ticks;
  }

  count(name) {
    this.counts[name] = (this.counts[name] ?? 0) + 1;
    this.#happenings.emit(name);
  }

  /** Resolves the next time that this is counted, or after `withinMs`. */
  next(name, withinMs) {
    return once(this.#happenings, name, { signal: AbortSignal.timeout(withinMs) }).catch(() => {});
  }

  /** Messages that have been asked for and not yet read. */
  backlog(chats = this.chats) {
    return chats.reduce((sum, { sender, ledger }) => sum + sender.owed + unread(ledger).length, 0);
  }

  /** Each line that it writes to stderr is a failure, but for the probe's. So is an exit that nobody caused. */
  spawn(args, env) {
    const child = this.home.spawn(args, { env });
    let said = '';
    createInterface({ input: child.stderr }).on('line', (line) => {
      if (line.startsWith('memory ')) return child.emit('memory', JSON.parse(line.slice(7)));
      said += `${line}\n`;
      setTimeout(() => this.fail(new Error(`pchat ${args[0]} said: ${said}`)), 200);
    });
    child.on('close', (code) => {
      if (!this.#ending.has(child)) this.fail(new Error(`pchat ${args[0]} exited with ${code}: ${said}`));
    });
    return child;
  }

  expectExit(child) {
    this.#ending.add(child);
  }

  kill(child) {
    this.expectExit(child);
    return killAndWait(child);
  }

  /** Waits until the backlog is down to `left`. False if it stops shrinking first. */
  async drain(left = 0) {
    let [least, since] = [Number.POSITIVE_INFINITY, Date.now()];
    for (; Date.now() - since < STUCK_MS; await sleep(100)) {
      const backlog = this.backlog();
      if (backlog <= left) return true;
      if (backlog < least) [least, since] = [backlog, Date.now()];
    }
    return false;
  }

  /** Ends the loops once the hub has nothing more on its way, which takes each agent's next call. */
  async rest() {
    const isPending = ({ state, source }) =>
      state !== 'delivered' && (source === 'user' || source === 'script');
    const deadline = Date.now() + STUCK_MS;
    this.resting = true;
    for (const chat of this.chats) {
      const isBusy = async () =>
        chat.sender.owed > 0 || (await this.home.messages(chat.token, { limit: 3 })).some(isPending);
      while ((await isBusy()) && Date.now() < deadline) await sleep(100);
      await chat.stop();
    }
  }

  /** From a new hub, so that it is what the disk holds. */
  async readHistory() {
    await this.hub.kill();
    await this.hub.start();
    for (const { token, ledger } of this.chats) {
      ledger.stored = [];
      for (let hasMore = true, before = ''; hasMore; ) {
        const page = await this.home.get('/api/session/messages', {
          token,
          limit: 500,
          ...(before && { before }),
        });
        ledger.stored.unshift(...page.messages.map((each) => ({ ...each, text: digest(each.text) })));
        hasMore = page.hasMore;
        before = page.messages[0]?.seq;
      }
    }
  }

  /** What is wrong with the home, and with the processes once each has been asked to go. */
  async close() {
    const { notices } = await this.home.get('/api/state');
    await Promise.all(this.servers.map((server) => server.leave()));
    this.expectExit(this.hub.child);
    await killAndWait(this.hub.child, 'SIGTERM');
    const files = readdirSync(this.home.folder, { recursive: true });
    const log = readFileSync(join(this.home.folder, 'logs', 'hub.log'), 'utf8');
    return [
      ...notices.map(({ text }) => `notice: ${text}`),
      ...(log.match(/.*"event":"(crashed|unhandled rejection)".*/g) ?? []),
      ...files.filter((file) => file.includes('draft-')).map((file) => `left behind: ${file}`),
      ...processesIn(this.home.root).map((pid) => `orphan process ${pid}`),
    ];
  }

  /** Ends whatever still runs, and lets nothing start again. */
  dispose() {
    this.spawn = () => {
      throw new Error('The run is over.');
    };
    return this.home.dispose();
  }
}

/** Whatever the product starts works in the scratch user's folder. */
function processesIn(folder) {
  if (process.platform !== 'linux') return [];
  return readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readlinkSync(`/proc/${pid}/cwd`).startsWith(folder);
    } catch {
      return false; // It has just ended, or is another user's.
    }
  });
}
