import type * as z from 'zod';
import type { listenerAddress } from '../../core/api/triggers.ts';
import type { Run } from '../../core/runs/run.ts';
import type { Trigger } from '../../core/triggers/trigger.ts';
import type { Hub } from '../hub.ts';
import { announcer } from '../kit/announcer.ts';
import { Runs } from '../runs/runs.ts';
import { SecretFiles } from '../secrets.ts';
import { openShepherds } from '../shepherd/shepherds.ts';
import type { Table } from '../store/table.ts';
import { noteOwnTokens } from './credentials.ts';
import { Intake } from './intake.ts';
import { Listener } from './listener.ts';
import { EventMemory } from './memory.ts';
import type { Secrets } from './sources/source.ts';
import { runTarget, sessionTarget, type Target } from './targets.ts';
import { Triggers } from './triggers.ts';
import { Watchers } from './watchers.ts';

export interface EngineTables {
  triggers: Table<Trigger>;
  runs: Table<Run>;
  listener: Table<z.infer<typeof listenerAddress>>;
}

export type Engine = Awaited<ReturnType<typeof openEngine>>;

/** Wires triggers to runs and shepherds, and goes on with what the last hub left. */
export async function openEngine(hub: Hub, tables: EngineTables) {
  const announce = announcer(hub, 'triggers');
  const runs = await Runs.open(hub, tables.runs);
  const memory = await EventMemory.open(hub);
  const secrets = new SecretFiles<Secrets>(hub.home, 'triggers');
  await noteOwnTokens(tables.triggers, secrets);
  const targetOf = ({ target }: Trigger): Target =>
    targets[target.shepherd ? 'shepherd' : target.run ? 'run' : 'session'];
  const parts = { hub, runs, memory, secrets, triggers: tables.triggers, targetOf, announce };
  const intake = new Intake(parts);
  const { target: shepherd, drafts } = await openShepherds({ ...parts, intake });
  const targets = { session: sessionTarget(hub), run: runTarget(hub, runs, tables.triggers), shepherd };

  const listener = new Listener(hub, tables.listener, (id, delivery) => triggers.receive(id, delivery));
  const watchers = new Watchers({ ...parts, intake });
  const origin = (): string => listener.view.url ?? hub.url;
  const triggers: Triggers = new Triggers({ ...parts, intake, watchers, origin });
  runs.start();
  watchers.start();
  await listener.start();
  return { runs, triggers, listener, drafts, announce };
}
