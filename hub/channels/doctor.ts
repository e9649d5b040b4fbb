import { listChannels } from '../../core/api/channels.ts';
import { dotted } from '../../core/wording/labels.ts';
import { type Checker, fail, pass, runCommand, warn } from '../lib/doctor-check.ts';

const UNPAIRED = { en: 'Nobody is paired with it.', zh: '还没有配对。' };

/** Other checks report a hub that is absent or older. */
export const channelChecks: Checker = async ({ hub }) => {
  const { channels } = await hub.call(listChannels, {}).catch(() => ({ channels: [] }));
  return channels.map(({ id, service, name, host, twoWay, paired, problem }) => {
    const about = { id: `channel-${id}`, title: { en: `Channel ${service}`, zh: `渠道 ${service}` } };
    if (problem)
      return { ...about, ...(twoWay ? fail : warn)(problem, runCommand(`pchat channel test ${id}`)) };
    if (twoWay && !paired) return { ...about, ...warn(UNPAIRED, runCommand(`pchat channel pair ${id}`)) };
    return { ...about, ...pass(dotted(name, host)) };
  });
};
