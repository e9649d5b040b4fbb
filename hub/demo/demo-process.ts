import { spawn } from 'node:child_process';
import { rm } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { ApiError } from '../../core/errors.ts';
import { signedInLink } from '../../host/browser.ts';
import { HubClient } from '../../host/hub-client.ts';
import { pchatInvocation } from '../../host/program.ts';

/** A `pchat demo`, with its scratch hub, that another hub has started. */
export class DemoProcess {
  isRunning = true;
  readonly #input: NodeJS.WritableStream;
  readonly #started: Promise<{ url: string; home: string } | undefined>;
  readonly #gone: Promise<void>;

  constructor(env: NodeJS.ProcessEnv) {
    const demo = pchatInvocation('demo', '--json', '--attached');
    // It ends when its input closes, so it cannot outlive a hub that is killed.
    const child = spawn(demo.command, demo.args, {
      env: { ...env, ...demo.env },
      stdio: ['pipe', 'pipe', 'ignore'],
      windowsHide: true,
    });
    this.#input = child.stdin.on('error', () => {});
    const exited = new Promise((resolve) => child.on('error', resolve).on('exit', resolve));
    this.#started = createInterface(child.stdout)
      [Symbol.asyncIterator]()
      .next()
      .then(({ value }) => JSON.parse(value))
      .then((answer) => (answer.ok ? answer : undefined))
      .catch(() => undefined);
    this.#gone = exited.then(async () => {
      this.isRunning = false;
      // It removes its home itself, unless it is killed.
      const home = (await this.#started)?.home;
      if (home) await rm(home, { recursive: true, force: true }).catch(() => {});
    });
  }

  /** Opens its panel, signed in. */
  async link(): Promise<string> {
    const started = await this.#started;
    if (!started)
      throw new ApiError(503, 'no_demo', {
        en: 'The demo did not start. Run "pchat demo" to see why.',
        zh: '演示没有启动，请运行“pchat demo”查看原因。',
      });
    const hub = new HubClient({ PCHAT_HOME: started.home });
    const link = await signedInLink(hub, new URL(started.url).origin).finally(() => hub.close());
    return `${link}&page=chats`;
  }

  end(): Promise<void> {
    this.#input.end();
    return this.#gone;
  }
}
