import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { Agent } from './agent.ts';

export const PCHAT = fileURLToPath(new URL('../../dist/pchat.cjs', import.meta.url));

/** Without the compiled code, which another test's hub may be writing just now. */
export function copyBuild(to: string): void {
  cpSync(dirname(PCHAT), to, { recursive: true, filter: (path) => !path.includes('cli.cache') });
}

export async function killAndWait(child, signal = 'SIGKILL') {
  if (child.exitCode !== null || child.signalCode !== null) return;
  const exited = once(child, 'exit');
  child.kill(signal);
  await exited;
}

/** A scratch user with a scratch `PCHAT_HOME`, and the real programs run as that user. Call `dispose` after. */
export class Home {
  root = realpathSync(mkdtempSync(join(tmpdir(), 'pchat-')));
  folder = join(this.root, 'pchat-home');
  program = PCHAT;
  env;
  hub;
  #children = [];

  constructor(env = {}) {
    this.env = {
      PATH: process.env.PATH,
      SystemRoot: process.env.SystemRoot,
      HOME: this.root,
      USERPROFILE: this.root,
      PCHAT_HOME: this.folder,
      PCHAT_PORT: '0',
      PCHAT_LANG: 'en',
      PCHAT_AUTOSTART: '0',
      ...env,
    };
  }

  /** `{url, key, pid}` of the running hub. */
  get address() {
    return JSON.parse(readFileSync(join(this.folder, 'hub.json'), 'utf8'));
  }

  get link() {
    return `${this.address.url}/#key=${this.address.key}`;
  }

  makeFolder(name) {
    mkdirSync(join(this.root, name), { recursive: true });
    return join(this.root, name);
  }

  spawn(args, { env = {}, cwd = this.root } = {}) {
    const child = spawn(process.execPath, [this.program, ...args], { env: { ...this.env, ...env }, cwd });
    child.stdin.on('error', () => {});
    this.#children.push(child);
    return child;
  }

  /** Another process that is to end with the home. */
  adopt(child) {
    this.#children.push(child);
  }

  /** Runs `pchat` to its end. */
  async run(args, { input = '', ...options } = {}) {
    const child = this.spawn(args, options);
    child.stdin.end(input);
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'exit'),
    ]);
    return { code, stdout, stderr };
  }

  async startHub(env = {}) {
    this.hub = this.spawn(['serve', '--json'], { env });
    const stderr = text(this.hub.stderr);
    const [line] = await Promise.race([once(this.hub.stdout, 'data'), once(this.hub, 'close')]);
    if (!String(line).includes('"ok":true')) throw new Error(`The hub did not start: ${await stderr}`);
    return this;
  }

  killHub() {
    return killAndWait(this.hub);
  }

  /** `kill -9`, then a new hub on the same port, as an open panel needs. */
  async restartHub() {
    const { port } = new URL(this.address.url);
    await this.killHub();
    await this.startHub({ PCHAT_PORT: port });
  }

  /** A request with the key, unless `key` is false. An object as `body` is sent as JSON. */
  request(method, path, { body, key = true, headers = {}, signal } = {}) {
    const { url, key: secret } = this.address;
    const authorization = key ? { authorization: `Bearer ${secret}` } : {};
    return new Promise((resolve, reject) => {
      const options = { method, signal, agent: false, headers: { ...authorization, ...headers } };
      request(url + path, options, (response) => {
        const { statusCode: status, headers: answered } = response;
        const isJson = method !== 'HEAD' && answered['content-type']?.includes('json');
        text(response).then(
          (answer) => resolve({ status, headers: answered, body: isJson ? JSON.parse(answer) : answer }),
          reject,
        );
      })
        .on('error', reject)
        .end(typeof body === 'object' ? JSON.stringify(body) : body);
    });
  }

  /** The answer of a route, which must succeed. */
  async post(path, body = {}, options = {}) {
    return succeeded(path, await this.request('POST', path, { body, ...options }));
  }

  async get(path, query = {}) {
    return succeeded(path, await this.request('GET', `${path}?${new URLSearchParams(query)}`));
  }

  reply(token, message, fields = {}) {
    return this.post('/api/reply', { token, text: message, ...fields });
  }

  async session(token) {
    return (await this.get('/api/state')).sessions.find((session) => session.token === token);
  }

  async messages(token, query = {}) {
    return (await this.get('/api/session/messages', { token, ...query })).messages;
  }

  /** The event stream, as `{id, name, data}`. */
  async *events(headers = {}) {
    const { url, key } = this.address;
    const options = { agent: false, headers: { authorization: `Bearer ${key}`, ...headers } };
    const [stream] = await once(request(`${url}/api/events`, options).end(), 'response');
    let unread = '';
    for await (const chunk of stream.setEncoding('utf8')) {
      const events = (unread + chunk).split('\n\n');
      unread = events.pop();
      for (const event of events) {
        const [, id, name, json] = /id: (.*)\nevent: (.*)\ndata: ([^\n]*)/.exec(event);
        yield { id, name, data: JSON.parse(json) };
      }
    }
  }

  /** Follows the event stream until the session satisfies `wanted`, and returns it. */
  async until(token, wanted) {
    for await (const { name, data } of this.events()) {
      const sessions = name === 'state' ? data.sessions : name === 'session' ? [data] : [];
      const found = sessions.find((session) => session.token === token && wanted(session));
      if (found) return found;
    }
    throw new Error('The event stream ended.');
  }

  untilWaiting(token) {
    return this.until(token, (session) => session.pendingWait);
  }

  /** Spawns `pchat mcp` and shakes hands as the client with this `clientInfo.name`. */
  async connect({ client = 'test-client', args = [], env = {}, answersPings = true } = {}) {
    const agent = new Agent(this.spawn(['mcp', ...args], { env: { PCHAT_HOLD_MS: '600000', ...env } }));
    agent.answersPings = answersPings;
    await agent.initialize(client);
    return agent;
  }

  async dispose() {
    await Promise.all(this.#children.map((child) => killAndWait(child)));
    // A hub that a server started is no child of ours, so it is asked to stop.
    const hasHub = existsSync(join(this.folder, 'hub.json'));
    if (hasHub && !this.#children.some(({ pid }) => pid === this.address.pid)) await this.run(['stop']);
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}

function succeeded(path, { status, body }) {
  if (status !== 200) throw new Error(`${path} answered ${status}: ${JSON.stringify(body)}`);
  return body;
}
