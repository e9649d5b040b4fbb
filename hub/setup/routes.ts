import pLimit from 'p-limit';
import * as setup from '../../core/api/setup.ts';
import { writeLauncher } from '../../host/launcher.ts';
import type { Hub } from '../hub.ts';
import { followShownFiles } from '../lib/shown-files.ts';

export async function serveSetup(hub: Hub): Promise<void> {
  // The hub is of use without it, and `pchat doctor` names the trouble. A demo is not worth a copy of the app.
  if (hub.host !== 'demo')
    await writeLauncher(hub.home).catch((error: unknown) => hub.log.error('launcher not written', error));

  const load = () => import('./actions.ts');
  // One at a time, or two would each overwrite the other's edit of a file.
  const change = pLimit(1);
  const follow = followShownFiles(hub);

  hub.api.serve(setup.listClients, () =>
    change(async () => (await import('./overview.ts')).readOverview(hub, follow)),
  );
  hub.api.serve(setup.listOutdated, async () => (await load()).listOutdated(hub));
  hub.api.serve(setup.install, (input) => change(async () => (await load()).installFor(hub, input)));
  hub.api.serve(setup.uninstall, (input) => change(async () => (await load()).uninstallFor(hub, input)));
  hub.api.serve(setup.doctor, async ({ token }) => (await load()).examine(hub, token));
}
