import { isAbsolute } from 'node:path';
import type { Selection } from '../../clients/install/file-tasks.ts';
import { checkToolsets, install, installLauncher } from '../../clients/install/install.ts';
import { type Machine, thisMachine } from '../../clients/install/installer.ts';
import { outdatedClients } from '../../clients/install/status.ts';
import { uninstall } from '../../clients/install/uninstall.ts';
import type { Check, OutdatedClient, SetupResult } from '../../core/api/setup.ts';
import { ApiError } from '../../core/errors.ts';
import { HubClient } from '../../host/hub-client.ts';
import type { Hub } from '../hub.ts';
import { runChecks } from './doctor/checks.ts';

export const machineOf = (hub: Hub): Machine => ({
  ...thisMachine(hub.settings.language, hub.home),
  env: hub.env,
});

/** The hub's own folder means nothing to whoever is asking. */
function requireAbsolute({ projects }: Selection): void {
  const relative = projects.find((path) => !isAbsolute(path.trim()) && !path.trim().startsWith('~'));
  if (relative !== undefined)
    throw new ApiError(400, 'bad_project', {
      en: `Give the full path of "${relative}".`,
      zh: `请给出“${relative}”的完整路径。`,
    });
}

function announce(hub: Hub, { dryRun }: Selection, result: SetupResult): SetupResult {
  if (!dryRun) hub.events.publish('changed', { topic: 'setup' });
  return result;
}

export async function listOutdated(hub: Hub): Promise<{ clients: OutdatedClient[] }> {
  return { clients: await outdatedClients(machineOf(hub)) };
}

export async function installFor(
  hub: Hub,
  selection: Selection & { toolsets: string[]; launcherOnly: boolean },
): Promise<SetupResult> {
  requireAbsolute(selection);
  const machine = { ...machineOf(hub), toolsets: checkToolsets(selection.toolsets) };
  const result = selection.launcherOnly
    ? installLauncher(machine, selection.dryRun)
    : install(machine, selection);
  return announce(hub, selection, await result);
}

export async function uninstallFor(hub: Hub, selection: Selection): Promise<SetupResult> {
  requireAbsolute(selection);
  const rulesOnly = selection.clients.length === 0 && selection.projects.length > 0;
  return announce(hub, selection, await uninstall(machineOf(hub), { ...selection, rulesOnly }));
}

export async function examine(hub: Hub, token: string | undefined): Promise<{ checks: Check[] }> {
  const client = new HubClient({ PCHAT_HOME: hub.home });
  const context = { machine: machineOf(hub), hub: client, token };
  return { checks: await runChecks(context).finally(() => client.close()) };
}
