import { addAlert, addChannel } from '../../core/api/channels.ts';
import { startDemo } from '../../core/api/hub.ts';
import { setMirror } from '../../core/api/mirror.ts';
import type { Route } from '../../core/api/route.ts';
import { resumeHeadless, startRun } from '../../core/api/runs.ts';
import { doctor, install, uninstall } from '../../core/api/setup.ts';
import { addTrigger, setListener } from '../../core/api/triggers.ts';
import { ApiError } from '../../core/errors.ts';
import type { Hub } from '../hub.ts';
import { DemoProcess } from './demo-process.ts';

/** Each would change the machine, or make something of value, from a home that is about to be deleted. */
const OUTLASTING = [
  install,
  uninstall,
  doctor,
  startRun,
  resumeHeadless,
  addTrigger,
  setListener,
  addAlert,
  addChannel,
  setMirror,
];

const NOT_IN_DEMO = {
  en: 'The demo cannot do this. Leave it, and use your own panel.',
  zh: '演示中不能执行此操作。请退出演示，在你自己的面板里操作。',
};

/** Call it before the route is served, since the first handler wins. */
export function refuseInDemo(hub: Hub, route: Route): void {
  if (hub.host !== 'demo') return;
  hub.api.serve(route, () => {
    throw new ApiError(409, 'demo', NOT_IN_DEMO);
  });
}

/** Comes before the capabilities whose routes a demo's hub refuses. */
export function serveDemo(hub: Hub): void {
  for (const route of [startDemo, ...OUTLASTING]) refuseInDemo(hub, route);
  if (hub.host === 'demo') return;
  let demo: DemoProcess | undefined;
  hub.onStop(() => demo?.end());
  hub.api.serve(startDemo, async () => {
    if (!demo?.isRunning) demo = new DemoProcess({ ...hub.env, PCHAT_LANG: hub.settings.language });
    return { url: await demo.link() };
  });
}
