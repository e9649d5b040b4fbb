import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { listTerminals } from '../../addons/terminals/core/api.ts';
import { hubInfo, stopHub } from '../../core/api/hub.ts';
import { ApiError } from '../../core/errors.ts';
import { plural } from '../../core/language.ts';
import { homeFolder, homePaths } from '../../host/home.ts';
import { isHubUp } from '../../host/start-hub.ts';
import type { StopReason } from '../../hub/hub.ts';
import { isHomeLocked } from '../../hub/lock/lock.ts';
import { callHub, hub } from '../hub.ts';
import { JSON_FLAG, type JsonOption, tell } from '../output.ts';

const STOP_WITHIN_MS = 30_000;
const STILL_RUNNING = {
  en: 'The hub has been told to stop, but is still running.',
  zh: '已通知 Hub 停止，但它仍在运行。',
};

export function define(command: Command): void {
  command
    .description(
      'Quits the hub. Waiting agents are told to end their turn; chats and their queues are kept. Terminals end unless they run in tmux.',
    )
    .option(...JSON_FLAG)
    .action(stop);
}

async function stop(options: JsonOption): Promise<void> {
  if (!(await isHubUp(hub))) {
    return tell(options, { stopped: false }, { en: 'The hub is not running.', zh: 'Hub 没有在运行。' });
  }
  const { endsWithHub } = await callHub(listTerminals, {}).catch(() => ({ endsWithHub: 0 }));
  await stopAndWait('quit');
  const words = {
    en: `The hub has stopped.${endsWithHub ? ` That ended ${plural(endsWithHub, 'terminal')} that it held.` : ''}`,
    zh: `Hub 已停止。${endsWithHub ? `它的 ${endsWithHub} 个终端也随之结束。` : ''}`,
  };
  await tell(options, { stopped: true, endedTerminals: endsWithHub }, words);
}

export async function stopAndWait(reason: StopReason): Promise<void> {
  const pidOfHub = () =>
    callHub(hubInfo, {}).then(
      ({ pid }) => pid,
      () => undefined,
    );
  const pid = await pidOfHub();
  await callHub(stopHub, { reason });
  const deadline = Date.now() + STOP_WITHIN_MS;
  while (!process.env.PCHAT_URL && (await isHomeLocked(homePaths(homeFolder()).locks))) {
    // After a handover an agent's server may start the next hub before we have seen the lock free.
    if (reason === 'handover' && ((await pidOfHub()) ?? pid) !== pid) return;
    if (Date.now() > deadline) throw new ApiError(500, 'failed', STILL_RUNNING);
    await sleep(25);
  }
}
