import { expect, test } from 'vitest';
import { runningHome } from '../support/fixtures.ts';
import { repository } from './git.ts';
import { addTrigger, deliver, never, outcomes, queuedEvents, standInAgent } from './support.ts';

async function scene(play = () => 'Done.') {
  const home = await runningHome();
  const { turns, spec } = await standInAgent(home, play);
  const run = { ...spec, folder: repository(home) };
  const pause = (paused, token) => home.post('/api/session/pause', { paused, token });
  const plan = async (title) => (await home.post('/api/session/create', { title })).session.token;
  return { home, turns, run, pause, plan };
}

test('Pause all holds every trigger across a restart, says so, and loses no event', async () => {
  const { home, turns, run, pause, plan } = await scene();
  const token = await plan('A chat');
  await pause(true);
  const [toRun, toChat] = [await addTrigger(home, { run }), await addTrigger(home, { token })];
  const timer = await addTrigger(home, { run }, { type: 'timer', everyMs: 1000 }, { maxRunsPerDay: 1 });
  for (const id of [toRun, toRun, toChat]) await deliver(home, id, { id: 1, text: 'The deploy failed' });
  await expect.poll(() => outcomes(home, timer)).toContain('superseded');

  await home.restartHub();
  await deliver(home, toRun, { id: 2 });
  expect(await outcomes(home, toRun)).toEqual(['held', 'duplicate', 'held']);
  expect([(await home.get('/api/runs')).runs, await queuedEvents(home, token)]).toEqual([[], []]);
  expect((await home.run(['status'])).stdout).toContain('All is paused');

  await pause(false);
  await expect.poll(() => turns.length).toBe(3);
  expect(turns.filter(({ prompt }) => prompt.includes('The deploy failed'))).toHaveLength(1);
  expect(await queuedEvents(home, token)).toHaveLength(1);
});

test('held events past the daily limit of runs wait, and go on when it is raised', async () => {
  const { home, turns, run, pause } = await scene();
  const id = await addTrigger(home, { run }, undefined, { maxRunsPerDay: 1 });
  await pause(true);
  for (const body of ['one', 'two']) await deliver(home, id, body);
  await pause(false);
  await expect.poll(() => turns.length).toBe(1);
  await home.post('/api/triggers/edit', { id, maxRunsPerDay: 2 });
  await expect.poll(() => turns.map(({ prompt }) => prompt.slice(-3))).toEqual(['one', 'two']);
});

test('under Pause all no run starts, neither one that was in line nor a new one', async () => {
  const { home, turns, run, pause } = await scene(({ step }) => (step ? 'Done.' : never()));
  const start = async (prompt) => (await home.post('/api/runs', { ...run, prompt })).run.token;
  await home.post('/api/runs/limit', { maxAtOnce: 1 });
  const first = await start('In the way');
  await expect.poll(() => turns.length).toBe(1);
  await start('In line');
  await pause(true);
  await home.post('/api/runs/stop', { token: first });
  const token = await start('New');
  const activity = async () => (await home.get('/api/runs/show', { token })).activity;
  await expect.poll(activity).toMatchObject([{ text: expect.stringContaining('Resume all') }]);
  expect((await home.get('/api/runs')).runs.slice(1)).toMatchObject([
    { state: 'queued' },
    { state: 'queued' },
  ]);

  await pause(false);
  await home.until(token, ({ attention }) => attention?.kind === 'done');
  expect([turns.length, (await home.session(first)).paused]).toEqual([3, true]);
});

test('Resume all leaves alone what was paused singly, before Pause all or after it', async () => {
  const { home, pause, plan } = await scene();
  const [before, after] = [await plan('Before'), await plan('After'), await plan('With all')];
  await pause(true, before);
  await pause(true);
  await pause(true, after);
  await plan('Opened meanwhile');
  await pause(true);
  await home.restartHub();
  const paused = async () => (await home.get('/api/state')).sessions.map((session) => session.paused);
  expect(await paused()).toEqual([true, true, true, true]);

  expect((await home.run(['pause', '--resume'])).stdout).toMatch(new RegExp(`${before}.*${after}`));
  expect(await paused()).toEqual([true, true, false, false]);
});
