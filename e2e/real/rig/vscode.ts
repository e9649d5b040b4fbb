import { existsSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { delimiter, dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { chromium } from '@playwright/test';
import { expect, onTestFinished } from 'vitest';
import which from 'which';
import { startProcessTree } from '../../../host/process-tree.ts';
import { writeFiles } from '../../openclaw/samples.ts';
import { isIsolated } from './needs.ts';

const STARTING = { timeout: 180_000, interval: 250 };
const MANIFEST = {
  name: 'agent',
  publisher: 'test',
  version: '0.0.1',
  engines: { vscode: '^1.100.0' },
  main: 'extension.cjs',
  activationEvents: ['onStartupFinished'],
  extensionKind: ['workspace'],
};

/** Its address. It looks up a telemetry host whatever it is told, so it must have no network. */
async function startCodeServer(home, socket: string): Promise<string> {
  if (!isIsolated()) throw new Error('VS Code is run only with no network: use "npm run test:real".');
  const extensions = home.makeFolder('extensions');
  writeFiles(join(extensions, 'test.agent-0.0.1'), {
    'package.json': JSON.stringify(MANIFEST),
    [MANIFEST.main]: readFileSync(new URL('vscode-extension.cjs', import.meta.url), 'utf8'),
  });
  const args = [
    ...['--auth', 'none', '--bind-addr', '127.0.0.1:0'],
    ...['--disable-telemetry', '--disable-update-check', '--disable-workspace-trust'],
    ...['--user-data-dir', join(home.root, '.config/Code'), '--extensions-dir', extensions],
  ];
  // It needs the Node that lies beside it.
  const PATH = [dirname(which.sync('code-server')), process.env.PATH].join(delimiter);
  const env = { PATH, HOME: home.root, TMPDIR: home.makeFolder('tmp'), TEST_SOCKET: socket };
  const { child, end } = startProcessTree('code-server', args, { env, cwd: home.root });
  onTestFinished(end);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => {
      output += chunk;
    });
  }
  const address = /listening on (http:\S+)/;
  await expect.poll(() => output, STARTING).toMatch(address);
  return address.exec(output)[1];
}

/** A real VS Code, open on a folder, driven through vscode-extension.cjs. */
export async function openVsCode(home, folder: string) {
  const socket = join(home.root, 'extension.sock');
  const url = await startCodeServer(home, socket);
  const browser = await chromium.launch({ executablePath: process.env.PCHAT_BROWSER });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`${url}?${new URLSearchParams({ folder })}`, { timeout: STARTING.timeout });
  await expect.poll(() => existsSync(socket), STARTING).toBe(true);

  async function ask(...command) {
    const connection = connect(socket);
    connection.write(JSON.stringify(command));
    const { result, error } = (await json(connection)) as { result; error?: string };
    if (error) throw new Error(error);
    return result;
  }

  return {
    tools: () => ask('tools'),
    setting: (name: string) => ask('setting', name),
    call: (tool: string, input: object) => ask('call', tool, input),
  };
}
