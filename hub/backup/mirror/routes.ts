import pLimit from 'p-limit';
import * as z from 'zod';
import { MIRROR_TOPIC, type MirrorStatus, mirrorStatus, setMirror } from '../../../core/api/mirror.ts';
import { messageOf } from '../../../core/errors.ts';
import type { Capability, Hub } from '../../hub.ts';
import { SecretFiles } from '../../secrets.ts';
import type { startMirror } from './mirror.ts';

export const mirrorCapability: Capability = {
  data: {
    // The copy may be newer than the backup, so a restored home starts one of its own.
    tables: { mirror: { local: true, onRestore: (row, _, key) => (key === 'copy' ? undefined : row) } },
    purge: { names: { secrets: { mirror: { 'database\\.json': true } } } },
  },
  start,
};

/** The driver is loaded only once there is a URI. */
async function start(hub: Hub): Promise<void> {
  const { api, store } = hub;
  const rows = await store.table('mirror', mirrorRow);
  const secret = uriFile(hub.home);
  let mirror: ReturnType<typeof startMirror> | undefined;
  let problem: string | undefined;
  const oneAtATime = pLimit(1);

  function status(): MirrorStatus {
    const setting = rows.get('setting');
    if (!setting) return { state: 'off' };
    return mirror?.status() ?? { state: problem ? 'failing' : 'behind', place: setting.place, problem };
  }

  async function turnOn(uri: string): Promise<void> {
    const { Database } = await import('./database.ts');
    const { startMirror } = await import('./mirror.ts');
    const database = new Database(uri);
    if (uri !== (await secret.read().catch(() => undefined))) await secret.write(uri);
    rows.set('setting', { place: database.place });
    await store.saved();
    await mirror?.stop();
    mirror = startMirror(hub, database, rows);
  }

  async function turnOff(): Promise<void> {
    rows.delete('setting');
    await store.saved();
    await mirror?.stop();
    mirror = undefined;
    await secret.write(null);
  }

  api.serve(mirrorStatus, () => ({ mirror: status() }));
  api.serve(setMirror, async ({ uri }) => {
    await oneAtATime(() => (uri ? turnOn(uri) : turnOff()));
    hub.events.publish('changed', { topic: MIRROR_TOPIC });
    return { mirror: status() };
  });
  hub.onStop(() => oneAtATime(async () => mirror?.stop()));

  if (!rows.get('setting')) return;
  oneAtATime(async () => {
    const uri = await secret.read();
    if (!uri) throw new Error('Its URI is missing. Give it again.');
    await turnOn(uri);
  }).catch((error: unknown) => {
    problem = messageOf(error);
  });
}

/** The row `setting` is there while the mirror is on. The row `copy` says which copy is this home's. */
const mirrorRow = z.object({
  place: z.string().optional(),
  id: z.string().optional(),
  claim: z.string().optional(),
  nextClaim: z.string().optional(),
  /** The time of the home's latest loss of data when the copy began. */
  lossAt: z.number().optional(),
});
export type MirrorRow = z.infer<typeof mirrorRow>;

/** The URI may hold a password, so it is a secret's file and not a row. */
export function uriFile(home: string) {
  const files = new SecretFiles<{ uri: string }>(home, 'mirror');
  return {
    read: async () => (await files.read('database')).uri,
    write: (uri: string | null) => (uri ? files.write('database', { uri }) : files.remove('database')),
  };
}
