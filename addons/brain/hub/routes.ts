import { existsSync } from 'node:fs';
import { messageOf } from '../../../core/errors.ts';
import { refuseInDemo } from '../../../hub/demo/routes.ts';
import type { Capability, Hub } from '../../../hub/hub.ts';
import { brainStatus, changeBrain } from '../core/api.ts';
import type { hostBrain } from './control.ts';
import { brainData } from './data.ts';
import { brainPaths } from './paths.ts';

export const brainCapability: Capability = { data: brainData, start };

function start(hub: Hub): void {
  let loaded: Promise<ReturnType<typeof hostBrain>> | undefined;
  const brain = () => (loaded ??= import('./control.ts').then((control) => control.hostBrain(hub)));
  hub.onStop(async () => (await loaded)?.close());
  refuseInDemo(hub, changeBrain);
  hub.api.serve(brainStatus, async () => (await brain()).status());
  hub.api.serve(changeBrain, async (change) => (await brain()).change(change));

  if (!existsSync(brainPaths(hub.home).settings)) return;
  brain()
    .then((it) => it.resume())
    .catch((error: unknown) => {
      const cause = messageOf(error);
      hub.notices.add('brain', { en: `The brain did not start. ${cause}`, zh: `大脑未能启动。${cause}` });
    });
}
