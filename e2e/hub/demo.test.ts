import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { emptyHome } from '../support/fixtures.ts';

const SLOWLY = { timeout: 60_000 };

/** A hub whose panel has started the demo, and the demo's scratch home. */
async function startedDemo() {
  const temporary = emptyHome().makeFolder('tmp');
  const own = await emptyHome({ TMPDIR: temporary, TEMP: temporary }).startHub();
  const { url } = await own.post('/api/demo');
  const scratchHomes = () => readdirSync(temporary).filter((name) => name.startsWith('pchat-demo-'));
  const demo = Object.assign(emptyHome(), { folder: join(temporary, scratchHomes()[0]) });
  return { own, demo, url, scratchHomes };
}

test("the panel's demo plays on a scratch hub, which installs nothing, and goes when it is left", async () => {
  const { own, demo, url, scratchHomes } = await startedDemo();
  await expect.poll(async () => (await demo.get('/api/state')).sessions.length, SLOWLY).toBe(3);
  expect((await own.get('/api/state')).sessions).toEqual([]);
  expect(new URL((await own.post('/api/demo')).url).origin).toBe(new URL(url).origin);

  const refused = await demo.request('POST', '/api/setup/install', { body: { clients: ['cursor'] } });
  expect([refused.status, existsSync(join(own.root, '.cursor'))]).toEqual([409, false]);
  for (const [path, body] of Object.entries({ '/api/terminals/create': { name: 'a' }, '/api/brain': {} }))
    expect((await demo.request('POST', path, { body })).body.error.code).toBe('demo');

  await demo.post('/api/hub/stop');
  await expect.poll(scratchHomes, SLOWLY).toEqual([]);
});

test.each(['own', 'demo'])('nothing of a demo is left when the %s hub is killed', async (which) => {
  const started = await startedDemo();
  process.kill((await started[which].get('/api/hub')).pid, 'SIGKILL');
  await expect.poll(started.scratchHomes, SLOWLY).toEqual([]);
});
