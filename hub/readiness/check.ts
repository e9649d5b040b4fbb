import { join, sep } from 'node:path';
import { clientById } from '../../clients/clients.ts';
import { realPlace } from '../../clients/cursor/gate/places.ts';
import { listGates } from '../../clients/cursor/gate/setup.ts';
import { INSTALLERS } from '../../clients/install/installers.ts';
import { describeClient } from '../../clients/install/status.ts';
import type { Readiness } from '../../core/api/readiness.ts';
import { stateOf } from '../events.ts';
import type { Hub } from '../hub.ts';
import { machineOf } from '../setup/actions.ts';
import { type ClientFacts, type Facts, readinessOf } from './risks.ts';

/** Reads the client's own files, as the doctor does. */
async function clientFacts(hub: Hub, id: string): Promise<ClientFacts> {
  const { label, prompts, setUpWith = id } = clientById(id);
  const installer = INSTALLERS.find(({ client }) => client.id === setUpWith);
  if (!installer) return { label };
  const machine = machineOf(hub);
  const { state } = await describeClient(machine, installer);
  const untrusted =
    (state === 'installed' || state === 'blocked') && (await installer.untrustedHooks?.(machine));
  const { gates, problem } = await listGates(machine);
  const isGated = (workspace: string): boolean =>
    !problem && gates.some(({ project }) => join(realPlace(workspace), sep).startsWith(join(project, sep)));
  return {
    label,
    prompts,
    isGated,
    setup: { id: setUpWith, state, isUntrusted: !!untrusted && untrusted.length > 0 },
  };
}

export async function checkReadiness(
  hub: Hub,
  known: Pick<Facts, 'channels' | 'sleepProblem'>,
): Promise<Readiness> {
  const state = stateOf(hub);
  const clients = new Map<string, ClientFacts>();
  for (const { client, linked } of state.sessions) {
    if (client && linked && !clients.has(client)) clients.set(client, await clientFacts(hub, client));
  }
  return readinessOf({ ...state, ...known, clients });
}
