import type * as z from 'zod';
import type { listenerAddress } from '../../core/api/triggers.ts';
import type { Trigger } from '../../core/triggers/trigger.ts';
import type { Hub } from '../hub.ts';
import { changePublisher } from '../lib/change-publisher.ts';
import type { Cancel } from '../lib/clock.ts';
import type { Runs } from '../runs/runs.ts';
import { SecretFiles } from '../secrets.ts';
import type { Table } from '../store/table.ts';
import { noteOwnTokens } from './credentials.ts';
import { HeldEvents } from './held-events.ts';
import { Intake } from './intake.ts';
import { Listener } from './listener.ts';
import { EventMemory } from './memory.ts';
import { openShepherds } from './shepherd/shepherds.ts';
import type { Secrets } from './sources/source.ts';
import { runTarget, sessionTarget, type Target } from './targets.ts';
import { Triggers } from './triggers.ts';
import { Watchers } from './watchers.ts';

const RELEASE_AGAIN_MS = 60_000;

export interface EngineTables {
  triggers: Table<Trigger>;
  listener: Table<z.infer<typeof listenerAddress>>;
}

export type Engine = Awaited<ReturnType<typeof openEngine>>;

/** Wires triggers to runs and shepherds, and goes on with what the last hub left. */
export async function openEngine(hub: Hub, tables: EngineTables, runs: Runs) {
  const announce = changePublisher(hub, 'triggers');
  const memory = await EventMemory.open(hub);
  const secrets = new SecretFiles<Secrets>(hub.home, 'triggers');
  await noteOwnTokens(tables.triggers, secrets);
  const targetOf = ({ target }: Trigger): Target =>
    targets[target.shepherd ? 'shepherd' : target.run ? 'run' : 'session'];
  const parts = { hub, runs, memory, secrets, triggers: tables.triggers, targetOf, announce };
  const intake = new Intake({ ...parts, held: await HeldEvents.open(hub.store) });
  const { target: shepherd, drafts, fix } = await openShepherds({ ...parts, intake });
  const targets = { session: sessionTarget(hub), run: runTarget(hub, runs, tables.triggers), shepherd };

  const listener = new Listener(hub, tables.listener, (id, delivery) => triggers.receive(id, delivery));
  const watchers = new Watchers({ ...parts, intake });
  const origin = (): string => listener.view.url ?? hub.url;
  const releaseHeld = releaseOnResume(hub, intake);
  const triggers: Triggers = new Triggers({ ...parts, intake, watchers, origin, releaseHeld });
  await releaseHeld();
  watchers.start();
  await listener.start();
  return { fix, triggers, listener, drafts, announce };
}

/** Held events go on at Resume all, and whenever the function that this gives is called. */
function releaseOnResume(hub: Hub, intake: Intake): () => Promise<void> {
  let cancelRetry: Cancel | undefined;
  const release = async (): Promise<void> => {
    const mustRetry = await intake.releaseHeld().catch((error: unknown) => {
      hub.log.error('held events not released', error);
      return true;
    });
    cancelRetry?.();
    if (mustRetry) cancelRetry = hub.clock.after(RELEASE_AGAIN_MS, release);
  };
  hub.settings.changed.subscribe(() => void release());
  hub.onStop(() => cancelRetry?.());
  return release;
}
