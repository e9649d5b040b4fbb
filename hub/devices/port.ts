// The port that a phone reaches through the person's tunnel.
import { interrupt, listActivity } from '../../core/api/activity.ts';
import { listPoints, markSeen, readDiff, restorePoint } from '../../core/api/changes.ts';
import type { Tunnel } from '../../core/api/devices.ts';
import { readGoal } from '../../core/api/goals.ts';
import { events, state } from '../../core/api/hub.ts';
import { searchMessages } from '../../core/api/panel.ts';
import { readReport } from '../../core/api/report.ts';
import { answerRequest, listRequests } from '../../core/api/requests.ts';
import type { Route } from '../../core/api/route.ts';
import * as sessions from '../../core/api/sessions.ts';
import { ApiError } from '../../core/errors.ts';
import { distPath } from '../../host/program.ts';
import { checkOrigin, createApi, type PortGuard } from '../http/api.ts';
import { createAppServer, listen } from '../http/listen.ts';
import type { Hub } from '../hub.ts';
import { serveRedeeming } from '../system/sign-in-routes.ts';

/** All that a device can do. None may make a credential, or reach a terminal, set-up or setting. */
export const DEVICE_ROUTES: Route[] = [
  ...[state, events, sessions.listMessages, sessions.readAttachment, searchMessages],
  ...[listActivity, readGoal, readReport],
  ...[sessions.reply, sessions.typing, sessions.askContinue],
  ...[
    sessions.editQueued,
    sessions.withdrawQueued,
    sessions.reorderQueued,
    sessions.steerQueued,
    sessions.holdQueue,
  ],
  ...[listRequests, answerRequest, sessions.pause, interrupt],
  ...[listPoints, readDiff, markSeen, restorePoint],
];

export interface DevicePort {
  port: number;
  close(): Promise<void>;
}

export async function openDevicePort(hub: Hub, { origin, port }: Tunnel): Promise<DevicePort> {
  const { log, store } = hub;
  const guard = deviceGuard(hub, origin);
  const api = createApi({ guard, log, store, panelFolder: distPath('panel'), knowsToken: () => false });
  for (const route of DEVICE_ROUTES) api.serve(route, hub.api.handlerOf(route));
  serveRedeeming(hub, api, 'device');
  const { server, mount } = createAppServer();
  mount(api.app);
  return {
    port: await listen(server, port),
    close: () => new Promise((closed) => server.close(() => closed()).closeAllConnections()),
  };
}

/** Only a device's key counts here: not the hub's, a browser's, or a session's token. */
function deviceGuard({ signIns }: Hub, origin: string): PortGuard {
  const { host } = new URL(origin);
  return {
    checkSource(request) {
      if (request.headers.host?.toLowerCase().replace(/:443$/, '') !== host) {
        throw new ApiError(403, 'foreign_host', {
          en: 'This port answers only at the address set on the Phone page. The tunnel must pass the Host header on.',
          zh: '这个端口只接受“手机”页里设置的地址，隧道必须原样转发 Host 请求头。',
        });
      }
      checkOrigin(request, origin);
    },
    admit(request, access) {
      if (signIns.admits('device', request)) return true;
      if (access === 'open') return false;
      throw new ApiError(401, 'device_required', {
        en: 'This device is not signed in. Scan a code from the Phone page, or from "pchat device add".',
        zh: '这台设备还没有登录。请扫描“手机”页或“pchat device add”给出的二维码。',
      });
    },
  };
}
