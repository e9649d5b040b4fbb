import { setTimeout as sleep } from 'node:timers/promises';
import { hubInfo, stopHub } from '../../core/api/hub.ts';
import { codeOf } from '../../core/errors.ts';
import { isNewerVersion, VERSION } from '../../core/version.ts';
import { HubClient } from '../../host/hub-client.ts';
import type { Hub } from '../hub.ts';
import type { HubOptions } from './assemble.ts';
import { startHub } from './start.ts';

const GIVE_UP_MS = 15_000;
const RETRY_MS = 50;

/**
 * Starts a hub, in place of a running one if that is older, or is headless while this is the tray app. Its
 * waits move here by themselves, since their servers retry. Undefined when the running hub stays.
 */
export async function startOrTakeOver(options: HubOptions): Promise<Hub | undefined> {
  const running = new HubClient({ ...options.env, PCHAT_URL: '', PCHAT_KEY: '' });
  const deadline = Date.now() + GIVE_UP_MS;
  try {
    for (; ; await sleep(RETRY_MS)) {
      try {
        return await startHub(options);
      } catch (error) {
        if (codeOf(error) !== 'already_running' || Date.now() > deadline) throw error;
      }
      // No answer means that the holder of the lock is still starting, or already stopping.
      const other = await running.call(hubInfo, {}, AbortSignal.timeout(2000)).catch(() => undefined);
      if (!other) continue;
      const outranks = options.host === 'app' || isNewerVersion(VERSION, other.version);
      if (other.host === 'app' || !outranks) return undefined;
      await running.call(stopHub, { reason: 'handover' }).catch(() => {});
    }
  } finally {
    running.close();
  }
}
