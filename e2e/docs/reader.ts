import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import which from 'which';
import { quoteForShell } from '../../host/launcher.ts';
import { placeStandIn } from '../brain/brain.ts';
import { Home, PCHAT } from '../support/home.ts';
import { FAILING_PROJECT, Project } from '../support/project.ts';

export const TOKEN = 'ct_1a2b3c4d';

/** With nothing else on the PATH, no example can start a real agent, npm or ssh. */
const PROGRAMS = ['sh', 'bash', 'cat', 'mkdir', 'sed', 'grep', 'sleep', 'env', 'ps', 'openssl', 'git'];

/** Sends every request to this home's hub or brain, whatever its URL, and fails on an error status. */
const curlScript = (hubPort) => `port=${hubPort}
case "$*" in *127.0.0.1:18790/*) port=$(pchat brain status --json | sed 's/.*"url":"[^"]*:\\([0-9]*\\).*/\\1/') ;; esac
exec ${quoteForShell(which.sync('curl'))} -q -sS --fail --connect-to "::127.0.0.1:$port" "$@"`;

/** Someone who follows the manual: a hub, one session and a project, cut off from everything else. */
export class Reader extends Home {
  bin = this.makeFolder('bin');
  project = new Project(this.makeFolder('code/my-app'), {
    ...FAILING_PROJECT,
    'server.js': "console.log('ready');\nsetTimeout(() => {}, 60_000);\n",
  }).commit();

  async arrive() {
    const fence = join(this.makeFolder('fence'), 'fence.mjs');
    copyFileSync(new URL('./fence.program.ts', import.meta.url), fence);
    for (const name of PROGRAMS) symlinkSync(which.sync(name), join(this.bin, name));
    symlinkSync(process.execPath, join(this.bin, 'node'));
    this.#script('pchat', `exec node ${quoteForShell(PCHAT)} "$@"`);
    this.folder = join(this.root, '.persistent-chat-local');
    Object.assign(this.env, {
      PATH: this.bin,
      // A real login shell would bring the machine's PATH back.
      SHELL: this.#script('login', 'exit 1'),
      NODE_OPTIONS: `--import=${pathToFileURL(fence)}`,
      GIT_ALLOW_PROTOCOL: 'file',
      PCHAT_HOME: this.folder,
      CURSOR_PATH: placeStandIn(this),
      CURSOR_PROXY_PORT: '0',
    });
    await this.startHub();
    this.#script('curl', curlScript(new URL(this.address.url).port));
    await this.post('/api/session/create', { token: TOKEN, title: 'My app', workspace: this.project.root });
    return this;
  }

  /** Gives what the script printed. Throws at its first command that fails. */
  async type(script) {
    const options = { cwd: this.project.root, env: this.env, stdio: ['ignore', 'pipe', 'pipe'] };
    const shell = spawn(join(this.bin, 'bash'), ['-exo', 'pipefail', '-c', script], options);
    const [stdout, stderr, [code]] = await Promise.all([
      text(shell.stdout),
      text(shell.stderr),
      once(shell, 'exit'),
    ]);
    if (code !== 0) throw new Error(`The example ended with ${code}:\n${stderr}\n${stdout}`);
    return stdout;
  }

  #script(name, body) {
    writeFileSync(join(this.bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
    return join(this.bin, name);
  }
}
