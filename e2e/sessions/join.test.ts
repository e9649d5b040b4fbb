import { expect, test } from 'vitest';
import { bodyOf } from '../support/agent.ts';
import { runningHome } from '../support/fixtures.ts';
import { png } from '../support/images.ts';

/** The person has queued STOP and paused, and the agent has selected again without its token. */
async function lostToken() {
  const home = await runningHome();
  const agent = await home.connect();
  const select = () => agent.select('Deploy', { workspace: home.makeFolder('project') });
  const earlier = await select();
  await home.reply(earlier, 'Start.');
  await agent.wait(earlier, 'Ready.');
  await home.reply(earlier, 'STOP', { id: 'a' });
  await home.post('/api/session/pause', { token: earlier, paused: true });
  return { home, agent, select, earlier, later: await select() };
}

test('joining gives the agent its queue, pause, budget, goal and history back, under the token that it has', async () => {
  const { home, agent, earlier, later } = await lostToken();
  await home.post('/api/session/budget', { token: earlier, maxRounds: 7 });
  await home.post('/api/goal', { token: earlier, text: 'Ship it safely', verify: ['node -v'], protect: [] });
  await home.post('/api/session/pause', { token: earlier, paused: true });
  const report = `Deploying. ${'x'.repeat(40_000)}`;
  const waiting = agent.wait(later, report);
  await home.untilWaiting(later);
  expect((await home.run(['status'])).stdout).toContain(`pchat join ${later}`);

  expect((await home.run(['join', later])).stdout).toContain(`goes on as ${earlier}, and is paused`);
  expect((await waiting).text).toMatch(/Ship it safely.*\n\nSTOP$/s);
  await home.restartHub();
  agent.wait(later, 'Stopped.');
  expect(await home.untilWaiting(earlier)).toMatchObject({
    paused: true,
    hasGoal: true,
    budget: { maxRounds: 7 },
  });
  expect((await home.get('/api/state')).sessions).toHaveLength(1);
  const reports = (await home.messages(earlier)).filter(({ source }) => source === 'agent');
  expect(reports.map(({ text }) => text)).toEqual(['Ready.', report, 'Stopped.']);
});

test('what was queued in the later session follows, with its image, though it has the same id', async () => {
  const { home, agent, earlier, later } = await lostToken();
  const data = png(4, 4).toString('base64');
  await home.reply(later, 'Look.', { id: 'a', images: [{ mimeType: 'image/png', data }] });
  await home.post('/api/session/join', { token: later });
  await home.run(['delete', later, '--yes']);

  const results = [];
  while (results.length < 2) results.push(await agent.wait(later, `Report ${results.length}`));
  expect(results.map(bodyOf)).toEqual(['STOP', 'Look.']);
  expect(results[1].content[1].data).toBe(data);
  expect(await agent.select('Deploy', { token: later })).toBe(earlier);
});

test('among several lookalikes the person names one, and the agent can neither join nor learn their tokens', async () => {
  const { home, select, earlier, later } = await lostToken();
  const token = await select();
  const refused = await home.run(['join', token]);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining(`${earlier}, ${later}`) });
  expect(
    (await home.request('POST', '/api/session/join', { body: { token, into: earlier }, key: false })).status,
  ).toBe(401);
  const config = await home.post('/api/session/config', { token, continueMode: 'turbo' }, { key: false });
  expect(JSON.stringify(config)).toMatch(/lookalike/);
  expect(JSON.stringify(config)).not.toContain(earlier);
  expect((await home.run(['join', token, earlier])).code).toBe(0);
});

test('kept apart, the later session goes on by itself and the earlier stays as it was', async () => {
  const { home, agent, earlier, later } = await lostToken();
  await home.post('/api/session/config', { token: later, sessionAutoContinue: true, autoContinueDelayMs: 0 });
  expect(await home.run(['join', later, '--keep-apart'])).toMatchObject({ code: 0 });
  expect(await home.session(later)).toMatchObject({ paused: false, attention: null });
  expect((await agent.wait(later, 'Another task.')).text).toMatch(/^\[AUTO_CONTINUE\]/);
  expect(await home.session(earlier)).toMatchObject({ paused: true, queued: 1 });
});

test('Resume all does not make the choice, and the choice does not undo Pause all', async () => {
  const home = await runningHome();
  const agent = await home.connect();
  await home.reply(await agent.select('Deploy'), 'STOP');
  const later = await agent.select('Deploy');
  await home.run(['pause', '--resume']);
  expect((await home.session(later)).attention).toMatchObject({ cause: 'lookalike' });

  await home.run(['pause']);
  await home.run(['join', later, '--keep-apart']);
  expect(await home.session(later)).toMatchObject({ paused: true, attention: null });
  await home.run(['pause', '--resume']);
  expect(await home.session(later)).toMatchObject({ paused: false });
});

test('Pause all makes no lookalike of a chat that has nothing else to lose', async () => {
  const home = await runningHome();
  const agent = await home.connect();
  await agent.select('Deploy');
  await home.run(['pause']);
  expect(await home.session(await agent.select('Deploy'))).toMatchObject({ paused: true, attention: null });
});
