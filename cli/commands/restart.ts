import type { Command } from 'commander';
import { hubInfo } from '../../core/api/hub.ts';
import { ApiError } from '../../core/errors.ts';
import { ensureHub, isHubUp } from '../../host/start-hub.ts';
import { callHub, hub } from '../hub.ts';
import { JSON_FLAG, type JsonOption, tell } from '../output.ts';
import { stopAndWait } from './stop.ts';

export function define(command: Command): void {
  command
    .description(
      'Replaces the hub with a headless one of this build. Agents go on waiting, and open requests stay. Terminals end unless they run in tmux.',
    )
    .option(...JSON_FLAG)
    .action(restart);
}

async function restart(options: JsonOption): Promise<void> {
  if (process.env.PCHAT_URL) {
    throw new ApiError(400, 'remote_hub', {
      en: 'PCHAT_URL names a hub elsewhere. Restart it on its own machine.',
      zh: 'PCHAT_URL 指向别处的 Hub，请在它所在的机器上重启。',
    });
  }
  const before = (await isHubUp(hub)) ? await callHub(hubInfo, {}) : undefined;
  if (before) await stopAndWait('handover');
  await ensureHub(hub);
  const { url, pid, version } = await callHub(hubInfo, {});
  const wasApp = before?.host === 'app';
  await tell(
    options,
    { url, pid, version },
    {
      en: `Hub ${version} is running at ${url}.${wasApp ? ' The tray app has quit; start it again to take over.' : ''}`,
      zh: `Hub ${version} 运行在 ${url}。${wasApp ? '托盘应用已退出，重新启动它即可接管。' : ''}`,
    },
  );
}
