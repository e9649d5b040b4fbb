import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { buildSync } from 'esbuild';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { Agent } from '../support/agent.ts';
import { emptyHome } from '../support/fixtures.ts';
import { copyBuild, killAndWait } from '../support/home.ts';

/** The stand-in plays macOS or Linux, and starts the shell launcher. */
export const cannotStandIn = process.platform === 'win32';

/** Puts the stand-in where the bundles in `folder`/dist find `electron`. */
export function addStandIn(folder) {
  const outfile = join(folder, 'node_modules', 'electron', 'index.js');
  buildSync({ entryPoints: ['e2e/app/stand-in/electron.ts'], bundle: true, platform: 'node', outfile });
}

/** For a test file: a copy of the built app, beside the stand-in. Returns the function that starts it. */
export function useApp() {
  let folder;
  beforeAll(() => {
    folder = realpathSync(mkdtempSync(join(tmpdir(), 'pchat-app-')));
    copyBuild(join(folder, 'dist'));
    addStandIn(folder);
    symlinkSync(resolve('node_modules/@lydell'), join(folder, 'node_modules', '@lydell'));
  });
  afterAll(() => rmSync(folder, { recursive: true }));
  const entry = () => join(folder, 'dist', 'app.mjs');
  return Object.assign((options = {}) => new App({ entry: entry(), ...options }), { entry });
}

/** The app as a process. `person.click(id)` and the rest are in stand-in/electron.ts. */
export class App {
  #asked = new Map();
  person = new Proxy(
    {},
    {
      get:
        (_, act) =>
        (...args) =>
          this.#ask(act, args),
    },
  );

  constructor({
    entry,
    runtime = process.execPath,
    home = emptyHome(),
    args = ['--hidden'],
    env = {},
    ...machine
  }) {
    this.home = home;
    this.child = spawn(runtime, [entry, ...args], {
      env: { ...home.env, SHELL: '/bin/sh', STAND_IN: JSON.stringify(machine), ...env },
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    });
    this.child.on('message', (answer) => this.#asked.get(answer.id)(answer));
    this.exited = Promise.all([
      once(this.child, 'exit'),
      text(this.child.stdout),
      text(this.child.stderr),
    ]).then(([[code], stdout, stderr]) => ({ code, stdout, stderr }));
    onTestFinished(() => killAndWait(this.child, 'SIGTERM'));
  }

  /** Resolves once the app's own MCP server has made its round trip. Autocontinue is off unless `settings` say. */
  async ready(settings = {}) {
    const failed = this.exited.then(({ stderr }) => Promise.reject(new Error(`The app exited: ${stderr}`)));
    failed.catch(() => {});
    await Promise.race([failed, this.sees(({ menu }) => menu[0]?.label).toMatch('🟢')]);
    await this.home.post('/api/settings', { sessionAutoContinue: false, ...settings });
    return this;
  }

  sees(pick) {
    return expect.poll(async () => pick(await this.person.look()));
  }

  /** The tray's item with this id, once it matches. */
  seesItem(id) {
    const flatten = (items) => items.flatMap((item) => [item, ...flatten(item.submenu ?? [])]);
    return this.sees(({ menu }) => flatten(menu).find((item) => item.id === id));
  }

  async click(id) {
    await this.seesItem(id).toSatisfy((item) => item && item.enabled !== false);
    await this.person.click(id);
  }

  quit() {
    void this.person.click('quit');
    return this.exited;
  }

  #ask(act, args) {
    const id = this.#asked.size;
    return new Promise((resolve, reject) => {
      this.#asked.set(id, ({ result, error }) => (error ? reject(new Error(error)) : resolve(result)));
      this.child.send({ id, act, args }, () => {});
    });
  }
}

/** Starts the server that Cursor's config names, as Cursor would: with none of our variables. */
export async function connectAsCursor(home, more = {}) {
  const config = JSON.parse(readFileSync(join(home.root, '.cursor', 'mcp.json'), 'utf8'));
  const { command, args, env } = config.mcpServers['persistent-chat'];
  expect(existsSync(command)).toBe(true);
  const child = spawn(command, args, { env: { HOME: home.root, PCHAT_PORT: '0', ...env, ...more } });
  onTestFinished(() => killAndWait(child));
  const agent = new Agent(child);
  await agent.initialize('cursor-vscode');
  return agent;
}
