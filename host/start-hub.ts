import { spawn } from 'node:child_process';
import { homedir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { health } from '../core/api/hub.ts';
import { homeFolder, homePaths } from './home.ts';
import { type HubClient, HubUnreachable } from './hub-client.ts';
import { pchatInvocation } from './program.ts';

const START_TIMEOUT_MS = 20_000;
const PROBE_EVERY_MS = 50;

/** What a hub needs. It outlives the client that started it, and must not keep that client's secrets. */
const INHERITED =
  /^(PCHAT_(?!HOLD_MS)\w+|PATH|PATHEXT|HOME|USER\w*|LOGNAME|SHELL|COMSPEC|LANG|LC_\w+|TZ|TMPDIR|TE?MP|DISPLAY|WAYLAND_DISPLAY|XDG_\w+|DBUS_\w+|SSH_AUTH_SOCK|(HTTPS?|ALL|NO)_PROXY|SYSTEM\w+|WINDIR|\w*APPDATA|PROGRAM\w+|(CODEX|GEMINI_CLI|COPILOT)_HOME|(CLAUDE|OPENCODE)_CONFIG_DIR)$/i;

/** Starts a headless hub that outlives this process. If the home already has one, the new one leaves. */
export function spawnHub(env: NodeJS.ProcessEnv): void {
  const invocation = pchatInvocation('serve', '--if-absent');
  const inherited = Object.fromEntries(Object.entries(env).filter(([name]) => INHERITED.test(name)));
  spawn(invocation.command, invocation.args, {
    cwd: homedir(),
    env: { ...inherited, ...invocation.env, PCHAT_HOME: homeFolder(env) },
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  })
    .on('error', () => {}) // The caller finds out when no hub answers.
    .unref();
}

export function isHubUp(hub: HubClient): Promise<boolean> {
  return hub.call(health, {}, AbortSignal.timeout(5000)).then(
    () => true,
    () => false,
  );
}

export async function ensureHub(hub: HubClient): Promise<void> {
  if (await isHubUp(hub)) return;
  if (hub.env.PCHAT_URL) throw new HubUnreachable(`No hub with this key answers at ${hub.env.PCHAT_URL}.`);
  spawnHub(hub.env);
  for (const deadline = Date.now() + START_TIMEOUT_MS; Date.now() < deadline; await sleep(PROBE_EVERY_MS)) {
    if (await isHubUp(hub)) return;
  }
  const { logFile } = homePaths(homeFolder(hub.env));
  throw new HubUnreachable(`The hub did not start. Run "pchat serve" to see why, or read ${logFile}.`);
}
