import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { run } from './run.ts';

/** Where the programs go that only tests and the benchmark need, outside the dependency tree. */
export const CACHE = join(homedir(), '.cache', 'persistent-chat-tests');
const PEERS = {
  collector: {
    name: 'mcp-feedback-collector',
    version: '2.1.3',
    entry: 'mcp-feedback-collector/dist/cli.js',
  },
  // The program itself: its `hapi` command would add a Node process to its time and memory.
  hapi: { name: '@twsxtd/hapi', version: '0.30.7', entry: `@twsxtd/hapi-linux-${process.arch}/bin/hapi` },
};

/** Installs Debian packages, but only as root: a test run never asks for a password. */
export async function aptInstall(packages: string[]): Promise<boolean> {
  if (process.getuid?.() !== 0 || !which.sync('apt-get', { nothrow: true })) return false;
  await run('apt-get', ['update', '-qq']);
  return run('apt-get', ['install', '-y', '-qq', ...packages], { DEBIAN_FRONTEND: 'noninteractive' });
}

const BROWSERS = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'microsoft-edge',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
];

async function findBrowser(): Promise<string | undefined> {
  if (process.env.PCHAT_BROWSER) return process.env.PCHAT_BROWSER;
  const { chromium } = await import('@playwright/test');
  const installed = BROWSERS.map((name) => which.sync(name, { nothrow: true }));
  return [...installed, chromium.executablePath()].find((path): path is string => !!path && existsSync(path));
}

/** The path of a Chromium for the tests, installed now if there is none. */
export async function ensureBrowser(): Promise<string> {
  if (!(await findBrowser()) && !(await aptInstall(['chromium', 'fonts-noto-cjk']))) {
    await run('npx', ['playwright', 'install', 'chromium']);
  }
  const browser = await findBrowser();
  if (browser) return browser;
  throw new Error('No browser found. Install Chrome or Chromium, or set PCHAT_BROWSER to the path of one.');
}

/** Goals are tested on real make and pytest projects, runs with the real Git LFS, and Cursor's tab names on SQLite. */
export async function ensureTestRunners(): Promise<boolean> {
  if (process.platform === 'win32') return true;
  const found = (): boolean =>
    ['make', 'cc', 'pytest', 'git-lfs', 'sqlite3'].every((name) => which.sync(name, { nothrow: true }));
  if (
    found() ||
    ((await aptInstall(['make', 'gcc', 'libc6-dev', 'python3-pytest', 'git-lfs', 'sqlite3'])) && found())
  )
    return true;
  throw new Error(
    'The tests need make, cc, pytest, git-lfs and sqlite3. Install them, and put them on the PATH.',
  );
}

/** The entry file of one of the benchmark's peers, installed now if need be. None of its code is run for that. */
export async function ensurePeer(peer: keyof typeof PEERS): Promise<string> {
  const { name, version } = PEERS[peer];
  const folder = join(CACHE, `${name}-${version}`);
  const entry = join(folder, 'node_modules', PEERS[peer].entry);
  const flags = ['--save-exact', '--no-audit', '--no-fund', '--ignore-scripts', '--silent'];
  if (
    existsSync(entry) ||
    (await run('npm', ['install', '--prefix', folder, ...flags, `${name}@${version}`]))
  )
    return entry;
  throw new Error(`Could not install ${name}. Check that npm can reach its registry.`);
}
