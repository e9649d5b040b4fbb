import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { emptyHome, runningHome } from '../support/fixtures.ts';
import { killAndWait } from '../support/home.ts';
import { clientOf, isAlive, placeStandIn } from './brain.ts';
import { runningBrain } from './fixtures.ts';

const brainCommand = async (home, name, env) =>
  JSON.parse((await home.run(['brain', name, '--json'], { env })).stdout);

test('in the hub it is off until started, comes back with the hub, and stays off once stopped', async () => {
  const home = await runningHome();
  expect(await brainCommand(home, 'status')).toMatchObject({
    ok: false,
    error: { code: 'brain_not_running' },
  });
  expect(existsSync(join(home.folder, 'brain'))).toBe(false);

  const env = { CURSOR_PATH: placeStandIn(home), CURSOR_PROXY_PORT: '0', CURSOR_PROXY_API_KEY: 'chosen' };
  const started = await brainCommand(home, 'start', env);
  expect(started.process).toMatchObject({ host: 'hub', pid: home.hub.pid });
  expect(await clientOf(started.url, 'chosen').ask('hi')).toBe('ok');
  expect(JSON.stringify(await home.get('/api/brain'))).not.toContain('chosen');

  await killAndWait(home.hub, 'SIGTERM');
  expect(isAlive(started.process.workerPid)).toBe(false);
  await home.startHub();
  await expect.poll(async () => (await home.get('/api/brain')).process?.phase).toBe('running');
  const { workerPid } = (await home.get('/api/brain')).process;

  expect(await brainCommand(home, 'stop')).toMatchObject({ settings: { enabled: false }, process: null });
  expect(isAlive(workerPid)).toBe(false);
});

test('alone it needs no hub, runs once, and obeys restart and stop', async () => {
  const brain = await runningBrain();
  const { home } = brain;
  const before = await brainCommand(home, 'status');
  expect((await brainCommand(home, 'serve')).error.code).toBe('already_running');

  brain.flip('models.txt', 'newest - Newest');
  const after = await brainCommand(home, 'restart');
  expect(after.process.workerPid).not.toBe(before.process.workerPid);
  expect((await brain.openai.models.list()).data.map(({ id }) => id)).toEqual(['auto', 'newest']);

  await brainCommand(home, 'stop');
  await expect.poll(() => brain.server.exitCode).toBe(0);
  expect(existsSync(join(home.folder, 'hub.json'))).toBe(false);
});

test('a taken port, a bad value and a damaged file are each named', async () => {
  const { port } = new URL((await runningBrain()).url);
  const home = emptyHome();
  const serve = (CURSOR_PROXY_PORT) => home.run(['brain', 'serve'], { env: { CURSOR_PROXY_PORT } });

  expect(await serve(port)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Port ${port} is not available`),
  });
  expect(await serve('many')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('CURSOR_PROXY_PORT'),
  });
  expect(await home.run(['brain', 'config', 'allowedOrigins=*'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('origin'),
  });
  writeFileSync(join(home.folder, 'brain', 'settings.json'), '{\n"port": }');
  expect(await serve('0')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/settings\.json.*line 2/),
  });
});

test('pchat doctor speaks of the brain only once it is on, and sees a signed-out agent', async () => {
  const home = await runningHome();
  const found = async () => (await home.post('/api/setup/doctor')).checks.find(({ id }) => id === 'brain');
  expect(await found()).toBeUndefined();

  const { url } = await brainCommand(home, 'start', {
    CURSOR_PATH: placeStandIn(home),
    CURSOR_PROXY_PORT: '0',
  });
  expect(await found()).toMatchObject({ result: 'pass', detail: url });
  writeFileSync(join(home.root, 'logged-out'), 'yes');
  await brainCommand(home, 'restart');
  await expect.poll(found).toMatchObject({ result: 'fail', detail: expect.stringContaining('login') });
});
