import type { Command } from 'commander';
import * as routes from '../../core/api/devices.ts';
import { TICKET_MINUTES } from '../../core/api/sign-in.ts';
import type { Localized } from '../../core/language.ts';
import { callHub } from '../hub.ts';
import { count, subcommandsOf, usage } from '../options.ts';
import { type JsonOption, tell } from '../output.ts';
import { printQrCode } from '../qr-code.ts';
import { wordSignIns } from './browser.ts';

export function define(device: Command): void {
  const command = subcommandsOf(device, 'list');
  device.description(
    'Opens the panel to your phone through your own HTTPS tunnel, and signs devices in and out.',
  );

  command('list', 'show the address and the devices').action(async (options: JsonOption) => {
    const { tunnel, devices } = await callHub(routes.listDevices, {});
    const parts = [wordTunnel(tunnel), wordSignIns(devices)];
    const [en = '', zh = ''] = (['en', 'zh'] as const).map((language) =>
      parts
        .map((part) => part[language])
        .join('\n')
        .trim(),
    );
    await tell(options, { tunnel, devices }, { en, zh });
  });

  command('on <origin>', "open a port for the tunnel's HTTPS address")
    .option(
      '--port <number>',
      `the port that the tunnel leads to (default: ${routes.DEFAULT_DEVICE_PORT})`,
      count,
    )
    .action((origin: string, options: JsonOption & { port?: number }) => setTunnel(origin, options));

  command('off', 'close that port, and sign every device out').action((options: JsonOption) =>
    setTunnel(null, options),
  );

  command('add', 'show a QR code that signs one device in').action(async (options: JsonOption) => {
    const { url, expiresAt } = await callHub(routes.addDevice, {});
    const words = {
      en: `Scan this with your phone, or open ${url}\nIt works once, within ${TICKET_MINUTES.device} minutes.`,
      zh: `用手机扫描二维码，或打开 ${url}\n只能用一次，${TICKET_MINUTES.device} 分钟内有效。`,
    };
    await tell(options, { url, expiresAt }, words);
    if (!options.json) await printQrCode(url);
  });

  command('revoke [id]', 'sign one out')
    .option('--all', 'sign all out, and cancel the codes that have not been used')
    .action(async (id: string | undefined, options: JsonOption & { all?: boolean }) => {
      if ((id === undefined) === !options.all)
        usage({ en: "Give a device's id, or --all.", zh: '请给出设备的 ID，或用 --all。' });
      const { revoked } = await callHub(routes.revokeDevice, { id });
      const words = {
        en: `Devices signed out: ${revoked.length}.`,
        zh: `已让 ${revoked.length} 台设备退出登录。`,
      };
      await tell(options, { revoked }, words);
    });
}

async function setTunnel(origin: string | null, options: JsonOption & { port?: number }): Promise<void> {
  const { tunnel } = await callHub(routes.setTunnel, { origin, port: options.port });
  await tell(options, { tunnel }, wordTunnel(tunnel));
}

function wordTunnel(tunnel: routes.TunnelView | null): Localized {
  if (!tunnel) return { en: 'The panel is off for phones.', zh: '手机上的面板已关闭。' };
  const { origin, port, problem } = tunnel;
  return {
    en:
      problem ??
      `Point the tunnel of ${origin} at http://127.0.0.1:${port}. "pchat device add" signs a phone in.`,
    zh: problem ?? `请让 ${origin} 的隧道指向 http://127.0.0.1:${port}。“pchat device add”可以让手机登录。`,
  };
}
