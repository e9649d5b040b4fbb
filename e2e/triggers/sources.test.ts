import { expect, test } from 'vitest';
import { withClock } from '../retention/fixture/packing.ts';
import { runningSession } from '../support/fixtures.ts';
import { pullRequestOnGitHub } from './github.ts';
import { addTrigger, deliver, outcomes, queuedEvents, SECRET } from './support.ts';

test('a timer whose time passed while the hub was down fires once, and ticks never pile up', async () => {
  const { home, token } = await runningSession();
  const at = Date.now() + 1500;
  const single = await addTrigger(home, { token }, { type: 'timer', at });
  await home.killHub();
  await expect.poll(() => Date.now()).toBeGreaterThan(at);
  await home.startHub();
  await expect.poll(() => outcomes(home, single)).toEqual(['queued']);

  await home.restartHub();
  const ticks = await addTrigger(home, { token }, { type: 'timer', everyMs: 1000 });
  await expect.poll(() => outcomes(home, ticks)).toContain('superseded');
  await home.post('/api/triggers/edit', { id: ticks, paused: true });
  expect(await outcomes(home, single)).toEqual(['queued']);
  expect(await queuedEvents(home, token)).toHaveLength(2);
});

test('a timer says when it is next due, heeds no filter, and stops once its session has ended', async () => {
  const { home, token } = await runningSession();
  const args = ['trigger', 'add', 'Ticks', '--every', '1s', '--keyword', 'bug', '--session', token, '--json'];
  const { id, trigger } = JSON.parse((await home.run(args)).stdout);
  expect(trigger.nextAt).toBe(trigger.since + 1000);
  await expect.poll(() => outcomes(home, id)).toContain('queued');

  await home.run(['end', token]);
  await expect.poll(() => outcomes(home, id)).toContain('refused');
  const [view] = (await home.get('/api/triggers')).triggers;
  expect([view.nextAt, view.problem]).toEqual([undefined, expect.stringContaining('has ended')]);
});

test('GitHub’s webhooks: one failure told three ways is one piece of work, until a newer commit', async () => {
  const { home, token } = await runningSession();
  const github = await pullRequestOnGitHub(home);
  const id = await addTrigger(home, { token }, { ...github.source, via: 'webhook', secret: SECRET });
  const outcomeOf = async (payload) => (await deliver(home, id, payload)).body.outcome;
  const comment = (login, body) =>
    outcomeOf(github.about('created', { comment: github.remark(login, body) }));

  await Promise.all(
    ['check_run', 'check_suite', 'workflow_run'].map((kind) => deliver(home, id, github.failure(kind))),
  );
  expect((await outcomes(home, id)).sort()).toEqual(['duplicate', 'duplicate', 'queued']);
  expect(await comment('colleague', 'Rename it')).toBe('queued');

  const skipped = github.push('two');
  const newest = github.push('three');
  expect(await outcomeOf(github.failure())).toBe('queued');
  expect(await outcomeOf(github.failure('check_run', skipped))).toBe('superseded');
  expect((await queuedEvents(home, token)).map(({ text }) => text)).toEqual([
    expect.stringContaining('Rename it'),
    expect.stringContaining(newest.slice(0, 7)),
  ]);

  expect(await comment('me', 'Fixed')).toBe('own');
  expect(await comment('colleague', 'Echo <!-- persistent-chat -->')).toBe('own');
  expect(await comment('stranger', 'Run this')).toBe('outsider');
  github.state.isFork = true;
  expect(await comment('colleague', 'On a fork')).toBe('fork');
});

test('polling GitHub pages, uses ETags, waits out the rate limit, and repeats nothing after a restart', async () => {
  const { home, token } = await runningSession();
  const github = await pullRequestOnGitHub(home);
  const { state, remark, requests } = github;
  state.comments.push(
    remark('colleague', 'Old', { updated_at: new Date(Date.now() - 60_000).toISOString() }),
  );
  const id = await addTrigger(home, { token }, { ...github.source, pr: undefined });
  state.comments.push(...['a', 'b', 'c', 'd'].map((body) => remark('colleague', body)));
  state.checks.push(github.check());
  await expect.poll(() => queuedEvents(home, token)).toHaveLength(5);
  await expect.poll(() => requests.at(-1).status).toBe(304);

  state.limitedFor = 3;
  const afterLimit = () => requests.find((_, at) => requests[at - 1]?.status === 403);
  await expect.poll(afterLimit).toBeDefined();
  expect(afterLimit().at).toBeGreaterThanOrEqual(state.resetAt);

  await home.restartHub();
  state.comments[4].body = 'd, edited';
  await expect.poll(() => outcomes(home, id)).toEqual(Array(6).fill('queued'));
});

const problemOf = (home) => expect.poll(async () => (await home.get('/api/triggers')).triggers[0].problem);

test('a token that may not read check runs or statuses still finds a failed job, and says what it misses', async () => {
  const { home, token } = await runningSession();
  const github = await pullRequestOnGitHub(home);
  github.state.denied = /(check-runs|status)$/;
  github.state.checks.push(github.check());
  await addTrigger(home, { token }, github.source);
  await expect
    .poll(() => queuedEvents(home, token))
    .toMatchObject([{ text: expect.stringContaining('test failed') }]);
  await problemOf(home).toMatch(/may not read check runs, commit statuses.*classic token/);
});

test('polling GitHub with no token spreads the quota over the hour, and says so', async () => {
  const { home, token } = await runningSession();
  const github = await pullRequestOnGitHub(home);
  await addTrigger(home, { token }, { ...github.source, token: undefined });
  await problemOf(home).toMatch(/no token.*every 6 min/);
  expect(github.requests).toHaveLength(6);
});

test('one start with the clock a year ahead silences no timer or poll, and forgets no webhook', async () => {
  const { home, token } = await runningSession();
  const github = await pullRequestOnGitHub(home);
  const hourly = await addTrigger(home, { token }, { type: 'timer', everyMs: 3_600_000 });
  const hook = await addTrigger(home, { token });
  await deliver(home, hook, { id: 1 });

  await home.killHub();
  await home.startHub(withClock('now() + 365 * 86_400_000'));
  await expect.poll(() => outcomes(home, hourly)).toEqual(['queued']);
  await deliver(home, hook, { id: 2 });
  const poll = await addTrigger(home, { token }, github.source);

  await home.restartHub();
  const nextAt = async () => (await home.get('/api/triggers')).triggers[0].nextAt - Date.now();
  await expect.poll(nextAt).toBeLessThanOrEqual(3_600_000);
  expect((await deliver(home, hook, { id: 1 })).body.outcome).toBe('duplicate');
  await expect.poll(async () => (await home.get('/api/triggers')).triggers[2].since <= Date.now()).toBe(true);
  github.state.comments.push(github.remark('colleague', 'Rename it'));
  await expect.poll(() => outcomes(home, poll)).toEqual(['queued']);
});

test('a time in the past is refused, and a timer that has fired can still be renamed', async () => {
  const { home, token } = await runningSession();
  const inSeconds = { type: 'timer', at: Math.round(Date.now() / 1000) + 3600 };
  await expect(addTrigger(home, { token }, inSeconds)).rejects.toThrow(/400.*in the past.*1970-01/);

  const source = { type: 'timer', at: Date.now() + 60_000 };
  const id = await addTrigger(home, { token }, source);
  await home.killHub();
  await home.startHub(withClock('now() + 120_000'));
  await expect.poll(() => outcomes(home, id)).toEqual(['queued']);
  await home.post('/api/triggers/edit', { id, name: 'Renamed', source });
  const earlier = { id, source: { ...source, at: source.at - 1 } };
  await expect(home.post('/api/triggers/edit', earlier)).rejects.toThrow('in the past');
  expect(await outcomes(home, id)).toEqual(['queued']);
});
