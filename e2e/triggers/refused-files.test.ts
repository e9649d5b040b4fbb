import { expect, test } from 'vitest';
import { end, filesIn, plan } from '../retention/support.ts';
import { runningHome } from '../support/fixtures.ts';
import { Project } from '../support/project.ts';
import { addTrigger, deliver, SECRET, standInAgent } from './support.ts';

const textsIn = ({ folder }) => filesIn(folder).filter((name) => name.startsWith('attachments'));
const send = async (home, id, word) => (await deliver(home, id, { text: `${word} `.repeat(10_000) })).status;

test('an event that an ended session refuses leaves no file', async () => {
  const home = await runningHome();
  const token = await plan(home, 'Events');
  const id = await addTrigger(home, { token });
  await end(home, token);
  expect([await send(home, id, 'late'), textsIn(home)]).toEqual([409, []]);
});

test("an event past the day's runs leaves no file", async () => {
  const home = await runningHome();
  const { spec } = await standInAgent(home, () => 'Done.');
  const run = { ...spec, folder: new Project(home.makeFolder('project'), { 'a.txt': 'a' }).commit().root };
  const id = await addTrigger(home, { run }, { type: 'webhook', secret: SECRET }, { maxRunsPerDay: 1 });
  await send(home, id, 'first');
  const kept = textsIn(home);
  expect([kept.length, await send(home, id, 'second'), textsIn(home)]).toEqual([1, 429, kept]);
  // Otherwise git may still be making the run's worktree while the home is removed.
  await expect
    .poll(async () => (await home.get('/api/runs')).runs[0].state, { timeout: 30_000 })
    .toBe('resting');
});
