import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { placeStandIn, play } from '../brain/brain.ts';
import { runningHome } from '../support/fixtures.ts';
import { commit, git, repository, worktrees, write } from './git.ts';
import { addTrigger, deliver, isAlive, never, outcomes, standInAgent } from './support.ts';

async function scene(play, options = {}) {
  const home = await runningHome({ settings: { autoContinueDelayMs: 0 }, ...options });
  const folder = repository(home);
  const { turns, spec } = await standInAgent(home, play);
  const start = async (prompt, fields) =>
    (await home.post('/api/runs', { ...spec, folder, prompt, ...fields })).run.token;
  const show = (token) => home.get('/api/runs/show', { token });
  const untilState = (token, state) => expect.poll(async () => (await show(token)).run.state).toBe(state);
  const untilTurns = (count) => expect.poll(() => turns.length).toBe(count);
  const untilAllGone = () => expect.poll(() => turns.flatMap(({ pids }) => pids).filter(isAlive)).toEqual([]);
  return { home, folder, turns, spec, start, show, untilState, untilTurns, untilAllGone };
}

test('three runs at once share no files, get only what was granted, and leave only their branches', async () => {
  const { home, folder, turns, start, show, untilState, untilAllGone } = await scene(
    async ({ cwd, env }) => {
      write(cwd, `${env.PCHAT_RUN_ID}.txt`, readFileSync(join(cwd, 'setup.log')));
      await expect.poll(() => turns.length).toBe(3);
      return `I see ${readdirSync(cwd).filter((name) => name.endsWith('.txt'))}\nSTATUS: done`;
    },
    { env: { GRANTED: 'yes', WITHHELD: 'no' } },
  );
  const fields = { setup: 'echo "$PCHAT_RUN_ID" > setup.log', env: ['GRANTED'] };
  const tokens = await Promise.all(['a server', 'b server', 'c server'].map((task) => start(task, fields)));

  for (const token of tokens) {
    await untilState(token, 'resting');
    const { run, activity } = await show(token);
    expect(await home.session(token)).toMatchObject({
      attention: { kind: 'done', reason: `I see ${run.id}.txt` },
      spent: { tokens: 110 },
    });
    expect(git(folder, 'show', `${run.checkout.branch}:${run.id}.txt`)).toBe(run.id);
    expect(activity.map(({ kind }) => kind)).toEqual(['hub', 'tool', 'text']);
  }
  expect(new Set(turns.map(({ env }) => env.PORT)).size).toBe(3);
  expect(turns[0].env).toMatchObject({ GRANTED: 'yes' });
  expect(turns[0].env).not.toHaveProperty('WITHHELD');
  expect([
    worktrees(folder),
    readdirSync(join(home.folder, 'worktrees')),
    git(folder, 'status', '-s'),
  ]).toEqual([0, [], '']);
  await untilAllGone();
});

test('a reply resumes the conversation on its earlier work, also once the run is at rest', async () => {
  const { home, turns, start, untilState } = await scene(({ cwd, step }) => {
    if (step === 0) write(cwd, 'work.txt', 'half');
    return ['Which?\n**STATUS: question**', 'Finished.', `Still ${readFileSync(join(cwd, 'work.txt'))}`][
      step
    ];
  });
  const token = await start('Begin');
  await home.until(token, ({ attention }) => attention?.kind === 'question');
  await home.reply(token, 'The first');
  await untilState(token, 'resting');
  await home.post('/api/session/release', { token });
  await home.reply(token, 'And now?');
  await home.until(token, ({ summary }) => summary === 'Still half');
  expect(turns[2]).toMatchObject({ cwd: turns[0].cwd, args: expect.arrayContaining(['--resume', 'chat-1']) });
});

test('a run with a verifier is done only once that passes, in its worktree and with its variables', async () => {
  const { home, turns, start, untilState } = await scene(({ cwd, env, step }) =>
    step === 1 ? write(cwd, 'port.txt', env.PORT) : 'Done.',
  );
  const token = await start('Note the port', { verify: ['grep -x "$PCHAT_RUN_PORT" port.txt'] });
  await untilState(token, 'resting');
  expect((await home.get('/api/goal', { token })).goal).toMatchObject({ state: 'completed', attempts: 2 });
  expect(turns.map(({ prompt }) => prompt)).toEqual([
    expect.stringMatching(/port\.txt.*Note the port$/s),
    expect.stringContaining('[VERIFIER]'),
  ]);
});

test("a run's restore points are of its own worktree, and outlast it", async () => {
  const { home, folder, start, untilState } = await scene(({ cwd, step }) => write(cwd, `${step}.txt`, 'x'));
  write(folder, 'mine.txt', 'not committed');
  const token = await start('Begin', { setup: 'echo x > set-up.txt' });
  await untilState(token, 'resting');
  await home.reply(token, 'More');
  await expect.poll(async () => (await home.get('/api/changes', { token })).points).toHaveLength(3);
  await untilState(token, 'resting');

  expect(worktrees(folder)).toBe(0);
  expect(await home.get('/api/changes', { token })).toMatchObject({
    problem: null,
    points: [{ kind: 'start' }, { files: 1 }, { files: 1 }],
  });
  const { files } = await home.get('/api/changes/diff', { token });
  expect(files.map(({ path }) => path)).toEqual(['0.txt', '1.txt']);
});

test('Interrupt stops a run at once', async () => {
  const { home, start, untilTurns, untilAllGone } = await scene(never);
  const token = await start('Run a server for ever');
  await untilTurns(1);
  expect(await home.post('/api/session/interrupt', { token })).toMatchObject({ stops: 'now' });
  await untilAllGone();
  expect(await home.untilWaiting(token)).toMatchObject({ paused: true });
});

test('Stop ends the whole process tree and nothing follows, and the branch has the work', async () => {
  const { home, folder, turns, start, show, untilState, untilTurns, untilAllGone } = await scene(
    ({ cwd }) => {
      write(cwd, 'work.txt', 'half');
      return never();
    },
  );
  const token = await start('Run a server for ever');
  await untilTurns(1);
  expect((await home.run(['run', 'stop', token])).code).toBe(0);
  expect(git(folder, 'show', `${(await show(token)).run.checkout.branch}:work.txt`)).toBe('half');
  await untilAllGone();
  expect(await home.untilWaiting(token)).toMatchObject({ paused: true, autoDueAt: null });

  await home.run(['end', token]);
  await untilState(token, 'resting');
  expect(git(folder, 'show', `${(await show(token)).run.checkout.branch}:work.txt`)).toBe('half');
  expect([turns.length, worktrees(folder)]).toEqual([1, 0]);
});

test('kill -9 of the hub ends the agent, the next hub goes on with the same message, and --wait waits on', async () => {
  const { home, folder, spec, turns, untilTurns, untilAllGone } = await scene(({ step }) =>
    step ? 'Done.' : never(),
  );
  const args = ['run', '--agent', spec.agent, '--binary', spec.binary, '--wait', 'The server'];
  const waiting = home.run(args, { cwd: folder });
  await untilTurns(1);
  await home.killHub();
  await untilAllGone();
  await home.startHub();
  expect(await waiting).toMatchObject({ code: 0 });
  expect(turns[1].prompt).toMatch(/may have seen it already.*The server$/s);
});

test('a resource and the limit make runs take turns, and a lease that runs out frees them', async () => {
  const { home, folder, turns, start, show, untilState, untilTurns } = await scene(({ prompt }) =>
    prompt.endsWith('hang') ? never() : 'Done.',
  );
  await home.run(['run', 'limit', '2']);
  const holder = await start('hang', { resources: ['db'] });
  await untilTurns(1);
  const rival = await start('rival', { resources: ['db'] });
  const other = await start('hang');
  await untilTurns(2);
  const overLimit = await start('hang', { leaseMinutes: 0.02 });
  expect([(await show(rival)).run.state, (await show(overLimit)).run.state]).toEqual(['queued', 'queued']);

  await home.run(['end', other]);
  await untilState(overLimit, 'resting');
  expect((await home.session(overLimit)).attention.reason).toContain('lease');
  expect(turns.some(({ prompt }) => prompt.endsWith('rival'))).toBe(false);
  await home.run(['end', holder]);
  await untilState(rival, 'resting');
  expect([worktrees(folder), git(folder, 'branch', '--list', 'pchat/*')]).toEqual([0, '']);
});

test('a logged-out CLI blocks with the cause, Resume gives it the task after all, and the budget ends it', async () => {
  const { home, turns, start } = await scene(({ step }) =>
    step === 0 ? { fail: 'Error: Authentication required' } : `Step ${step}\nSTATUS: progress`,
  );
  const token = await start('The task', { maxRounds: 2 });
  const blocked = await home.until(token, ({ attention }) => attention);
  expect(blocked.attention.reason).toContain('cursor-agent login');
  await home.post('/api/session/pause', { token, paused: false });
  await home.until(token, ({ attention }) => attention?.cause === 'rounds');
  expect(turns.map(({ prompt }) => prompt.includes('The task'))).toEqual([true, true, false, false]);
});

test('a newer event takes the place of a run that has not begun', async () => {
  const { home, folder, turns, spec, start, untilTurns } = await scene(never);
  await home.post('/api/runs/limit', { maxAtOnce: 1 });
  await start('In the way');
  await untilTurns(1);
  const id = await addTrigger(home, { run: { ...spec, folder } }, { type: 'timer', everyMs: 1000 });
  await expect.poll(() => outcomes(home, id)).toContain('superseded');
  await home.post('/api/triggers/edit', { id, paused: true });
  expect([(await home.get('/api/runs')).runs.length, turns.length]).toEqual([2, 1]);
});

test('a trigger starts a run for each event, up to its daily limit', async () => {
  const { home, folder, turns, spec, untilTurns } = await scene(() => 'Done.');
  const id = await addTrigger(home, { run: { ...spec, folder } }, undefined, {
    prompt: 'Triage it.',
    maxRunsPerDay: 1,
  });
  expect([(await deliver(home, id, 'one')).status, (await deliver(home, id, 'two')).status]).toEqual([
    200, 429,
  ]);
  await untilTurns(1);
  expect(turns[0].prompt).toMatch(/\[EVENT\].*Triage it\..*one$/s);
});

test('pchat run waits for the outcome, and refuses a folder that git does not have', async () => {
  const { home, folder, spec } = await scene(({ cwd }) => write(cwd, 'new.txt', 'x'));
  const args = ['run', '--agent', spec.agent, '--binary', spec.binary, '--wait', 'Add a file'];
  expect(await home.run(args, { cwd: folder })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/done\..*pchat\/r_/s),
  });
  expect(await home.run(args)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not a git repository'),
  });
  write(folder, 'uncommitted/a.txt', 'x');
  expect((await home.run(args, { cwd: join(folder, 'uncommitted') })).stderr).toContain('Commit it first');
});

test.each([
  ['read', { inside: false, outside: false }],
  [undefined, { inside: true, outside: false }],
  ['full', { inside: true, outside: true }],
])('with the permission %s, cursor-agent writes %o', async (permission, expected) => {
  const { home, folder, start, untilState } = await scene();
  const outside = join(home.root, 'outside.txt');
  const task = play({ write: 'inside.txt' }, { write: outside }, { say: 'Tried.' });
  await untilState(await start(task, { permission, binary: placeStandIn(home) }), 'resting');
  const inside = git(folder, 'log', '--all', '--name-only').includes('inside.txt');
  expect({ inside, outside: existsSync(outside) }).toEqual(expected);
});

test('what a run made and git ignores is kept and named, and is back for its next turn', async () => {
  const { home, folder, spec, show, untilState } = await scene(({ cwd, step }) => {
    if (step > 0)
      return `Still ${readFileSync(join(cwd, 'results.csv'))}, ${readFileSync(join(cwd, 'b.log'))}`;
    for (const path of ['results.csv', 'b.log', 'out/ 报告.html', 'out/node_modules/a.js', 'env/pyvenv.cfg'])
      write(cwd, path, 'made');
  });
  commit(folder, '.gitignore', '*.csv\n*.log\nout/\nenv/\n');
  const setup = 'echo set up > a.log; echo set up > b.log';
  const args = ['run', '--agent', spec.agent, '--binary', spec.binary, '--setup', setup, '--wait', 'Measure'];
  const { stdout } = await home.run(args, { cwd: folder });
  const [token] = /ct_\w+/.exec(stdout);
  const { kept } = (await show(token)).run;
  expect(kept.files.toSorted()).toEqual(['b.log', 'out/ 报告.html', 'results.csv']);
  expect(readdirSync(kept.folder, { recursive: true })).toHaveLength(4);
  for (const told of [stdout, (await home.messages(token)).at(-1).text])
    for (const name of ['results.csv', kept.folder]) expect(told).toContain(name);

  await home.reply(token, 'And now?');
  await home.until(token, ({ summary }) => summary === 'Still made, made');
  await home.run(['end', token]);
  await untilState(token, 'resting');
  expect([readFileSync(join(kept.folder, 'results.csv'), 'utf8'), worktrees(folder)]).toEqual(['made', 0]);
});

test("a clone that a run made is kept whole, and its git files do not crowd out the others' names", async () => {
  const { folder, start, show, untilState } = await scene(({ cwd }) => {
    write(cwd, 'out/clone/deep/er/results.csv', 'made');
    git(join(cwd, 'out/clone'), 'init');
  });
  commit(folder, '.gitignore', 'out/\n');
  const token = await start('Measure');
  await untilState(token, 'resting');
  const { kept } = (await show(token)).run;
  expect(kept.files).toEqual(['out/clone/.git', 'out/clone/deep/er/results.csv']);
  expect(existsSync(join(kept.folder, 'out/clone/.git/refs/heads'))).toBe(true);
});

test.each([
  ['asks', 'Which?\nSTATUS: question'],
  ['crashes', { fail: 'Out of memory' }],
  ['spends its budget', 'More.\nSTATUS: progress'],
])('when a run %s, its branch holds the work so far', async (_, said) => {
  const { home, folder, start, show, untilState } = await scene(({ cwd }) => {
    write(cwd, 'work.txt', 'half');
    return said;
  });
  const token = await start('Begin', { maxRounds: 1 });
  await home.until(token, ({ attention }) => attention);
  await untilState(token, 'waiting');
  expect(git(folder, 'show', `${(await show(token)).run.checkout.branch}:work.txt`)).toBe('half');
});

test('a run that went to another branch names the one that has its work', async () => {
  const { folder, start, show, untilState } = await scene(({ cwd }) => {
    git(cwd, 'switch', '--detach');
    write(cwd, 'work.txt', 'all');
  });
  const token = await start('Begin');
  await untilState(token, 'resting');
  expect(git(folder, 'show', `${(await show(token)).run.checkout.branch}:work.txt`)).toBe('all');
});
