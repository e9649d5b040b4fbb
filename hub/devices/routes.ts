import pLimit from 'p-limit';
import * as routes from '../../core/api/devices.ts';
import { signInLink, TICKET_MINUTES } from '../../core/api/sign-in.ts';
import { ApiError, codeOf, wordsOf } from '../../core/errors.ts';
import type { Localized } from '../../core/language.ts';
import type { Hub, Started } from '../hub.ts';
import { SecretFiles } from '../secrets.ts';
import type { DevicePort } from './port.ts';

/** Beside the devices' keys and in no backup, so that a restore opens no port. */
const FILE = 'tunnel';

export async function serveDevices(hub: Hub): Promise<Started<undefined>> {
  const { api, events, signIns } = hub;
  const files = new SecretFiles<{ tunnel: routes.Tunnel }>(hub.home, 'panel');
  let { tunnel } = await files.read(FILE).catch(() => ({ tunnel: undefined }));
  let listener: DevicePort | undefined;
  let problem: Localized | undefined;
  /** Two changes at once would leave a port open that nothing could close. */
  const serially = pLimit(1);
  const announce = (): void => events.publish('changed', { topic: 'devices' });
  const view = () => (tunnel ? { ...tunnel, problem: problem?.[hub.settings.language] } : null);

  async function open(wanted: routes.Tunnel): Promise<routes.Tunnel> {
    const { openDevicePort } = await import('./port.ts');
    listener = await openDevicePort(hub, wanted).catch((error: unknown) => {
      throw new ApiError(409, 'cannot_listen', {
        en: `Port ${wanted.port} cannot be opened for your phone (${codeOf(error)}). Choose another, and point the tunnel at it.`,
        zh: `无法为手机打开端口 ${wanted.port}（${codeOf(error)}）。请换一个端口，并让隧道指向它。`,
      });
    });
    problem = undefined;
    return { ...wanted, port: listener.port };
  }

  async function close(): Promise<void> {
    await listener?.close();
    listener = undefined;
  }

  async function resume(): Promise<void> {
    if (!tunnel) return;
    await open(tunnel).catch((error: unknown) => {
      problem = wordsOf(error);
      hub.notices.add('device_port', problem);
    });
  }

  async function change(wanted: routes.Tunnel | undefined): Promise<void> {
    await close();
    try {
      const opened = wanted && (await open(wanted));
      // A device keeps its key for an origin, which may next be someone else's.
      if (opened?.origin !== tunnel?.origin) await signIns.revoke('device');
      await files.write(FILE, { tunnel: opened });
      tunnel = opened;
    } catch (error) {
      await close();
      await resume();
      throw error;
    }
  }

  api.serve(routes.listDevices, (_, { request }) => ({
    tunnel: view(),
    devices: signIns.list('device', request),
  }));

  api.serve(routes.setTunnel, async ({ origin, port = tunnel?.port ?? routes.DEFAULT_DEVICE_PORT }) => {
    await serially(change, origin ? { origin, port } : undefined).finally(announce);
    return { tunnel: view() };
  });

  api.serve(routes.addDevice, async (_, { request }) => {
    // With the port in other hands, the link would lead to them.
    if (problem && tunnel) throw new ApiError(409, 'cannot_listen', problem);
    if (!tunnel) {
      throw new ApiError(409, 'no_tunnel', {
        en: 'The panel is off for phones. Turn it on with "pchat device on ADDRESS", or on the Phone page.',
        zh: '手机上的面板还没有开启。请运行“pchat device on 地址”，或在“手机”页开启。',
      });
    }
    const url = signInLink(tunnel.origin, signIns.issueTicket('device', request));
    await signIns.saved();
    return { url, expiresAt: hub.clock.now() + TICKET_MINUTES.device * 60_000 };
  });

  api.serve(routes.revokeDevice, async ({ id }) => ({
    revoked: await signIns.revoke('device', id).finally(announce),
  }));

  hub.onStop(() => serially(close));
  return { resume: () => serially(resume) };
}
