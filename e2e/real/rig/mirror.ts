import { afterAll, expect } from 'vitest';
import { Mongod } from '../../backup/mongod.ts';
import { pchat } from '../../backup/support.ts';
import { runningSession } from '../../support/fixtures.ts';
import { testWith } from './needs.ts';

export const mongod = new Mongod();
let started;
afterAll(() => mongod.dispose());

/** A test that is given the address of an empty database. A file's tests share one server. */
export function test(name, body) {
  testWith(['mongod'], name, async () => {
    started ??= mongod.start();
    await started;
    await body(mongod.newUri());
  });
}

export const statusOf = async (home) => (await home.get('/api/mirror')).mirror;

export async function until(home, state) {
  await expect.poll(() => statusOf(home), { timeout: 60_000 }).toMatchObject({ state });
  return statusOf(home);
}

export async function mirrored(uri) {
  const scene = await runningSession();
  await pchat(scene.home, ['mirror', 'on', '--uri-env', 'URI'], { env: { URI: uri } });
  return scene;
}
