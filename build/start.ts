import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { x } from 'tinyexec';
import { hubInfo, stopHub } from '../core/api/hub.ts';
import { hasDesktop } from '../host/browser.ts';
import { HubClient } from '../host/hub-client.ts';
import { run } from './run.ts';

const DOWNLOAD_PATIENCE_MS = 3000;
const LAUNCH_PATIENCE_MS = 20_000;
const PROBE_EVERY_MS = 200;
const NO_BINARY = 'Electron could not be downloaded (try "npx install-electron", on Node 22.12 or later)';

/** Opens the tray app, or else serves the panel to the browser, until the person quits. */
export async function start(electronFolder: string, patienceMs = DOWNLOAD_PATIENCE_MS): Promise<boolean> {
  if (!hasDesktop(process.env)) return serveInstead('there is no display');
  const installed = findElectron(electronFolder);
  if (installed) return openApp(installed);

  const giveUp = new AbortController();
  const download = downloadElectron(electronFolder, giveUp.signal);
  const early = await Promise.race([download, sleep(patienceMs, null, { ref: false })]);
  if (early !== null) return early ? openApp(early) : serveInstead(NO_BINARY);

  // The app takes over from this hub when it arrives, and no wait is lost.
  const served = serveInstead('Electron is still downloading, and will take over when it is here');
  void served.then(() => giveUp.abort());
  const binary = await download;
  if (binary) return openApp(binary, served);
  if (!giveUp.signal.aborted) console.log(`${NO_BINARY}.`);
  return served;
}

/** The package's binary, if it is there. Requiring the package would block until it had been downloaded. */
function findElectron(folder: string): string | undefined {
  const pathFile = join(folder, 'path.txt');
  const name = existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron';
  const binary = join(process.env.ELECTRON_OVERRIDE_DIST_PATH || join(folder, 'dist'), name);
  return existsSync(binary) ? binary : undefined;
}

/** Runs Electron's own installer, and gives the binary if there is one afterwards. */
async function downloadElectron(folder: string, signal: AbortSignal): Promise<string | undefined> {
  const installer = x(process.execPath, [join(folder, 'install.js')], {
    signal,
    nodeOptions: { stdio: 'ignore' },
  });
  return (await installer).exitCode === 0 ? findElectron(folder) : undefined;
}

function serveInstead(reason: string): Promise<boolean> {
  console.log(`Serving the panel to the browser, in place of the tray app: ${reason}.`);
  return run(process.execPath, ['dist/pchat.cjs', 'serve', '--open']);
}

async function openApp(binary: string, served?: Promise<boolean>): Promise<boolean> {
  const failure = await runApp(binary);
  if (!failure) return served ?? true;
  // If a hub is still serving, this only shows its panel.
  const results = await Promise.all([serveInstead(failure), served]);
  return results[0];
}

/** Resolves when the app has gone: to why, if it failed. */
async function runApp(binary: string): Promise<string | undefined> {
  // An editor's terminal may pass this on, and Electron would start as plain Node.
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  const app = spawn(binary, [resolve('dist/app.mjs')], { env, stdio: ['ignore', 'inherit', 'pipe'] });
  const hub = new HubClient({ ...process.env, PCHAT_URL: '', PCHAT_KEY: '' });
  let complaints = '';
  let hasGone = false;
  let isUp = false;
  let isAskedToQuit = false;
  app.stderr.setEncoding('utf8').on('data', (chunk: string) => {
    complaints = (complaints + chunk).slice(-10_000);
  });
  const passOn = (): void => {
    isAskedToQuit = true;
    // On Windows a signal ends a program at once, with no wait released.
    if (isUp) hub.call(stopHub, { reason: 'quit' }, AbortSignal.timeout(2000)).catch(() => app.kill());
    else app.kill();
  };
  process.once('SIGTERM', passOn).once('SIGINT', passOn);
  const gone = new Promise<string | undefined>((resolve) => {
    app.on('error', ({ message }) => resolve(message));
    // Not `close`: a helper process may keep the pipe open. A moment is enough for its last words.
    app.on('exit', (code, signal) =>
      setTimeout(resolve, 100, code === 0 ? undefined : `it ended with ${signal ?? code}`),
    );
  }).finally(() => {
    hasGone = true;
  });

  isUp = await hostsHub(hub, () => hasGone);
  const hasHung = !isUp && !hasGone;
  if (hasHung) app.kill('SIGKILL');
  else if (isUp) console.log('Persistent Chat is in the tray. Ctrl+C quits.');
  const failure = await gone;
  process.off('SIGTERM', passOn).off('SIGINT', passOn);
  app.stderr.destroy();
  hub.close();
  if (!failure || isAskedToQuit) return undefined;
  const lines = complaints.split('\n').filter((line) => line.trim());
  const said = lines.find((line) => /FATAL|error while loading/.test(line)) ?? lines.at(-1);
  return `Electron failed (${said?.trim().slice(0, 300) ?? (hasHung ? 'it did not come up' : failure)})`;
}

async function hostsHub(hub: HubClient, hasGone: () => boolean): Promise<boolean> {
  const deadline = Date.now() + LAUNCH_PATIENCE_MS;
  for (; !hasGone() && Date.now() < deadline; await sleep(PROBE_EVERY_MS)) {
    const info = await hub.call(hubInfo, {}, AbortSignal.timeout(2000)).catch(() => undefined);
    if (info?.host === 'app') return true;
  }
  return false;
}
