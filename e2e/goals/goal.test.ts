import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FAILING_PROJECT, FIXED_SUM, Project, SUM_TEST } from '../support/project.ts';
import { AT_ONCE, SUITE, sessionIn } from './goal.testing.ts';

describe('a goal', () => {
  test('is told at the next wait, sends a false done back, and completes on a pass', async () => {
    const { home, project, token, setGoal, report, done, read, reaches } = await sessionIn();
    expect((await read()).goal.state).toBe('idle');
    const { goal } = await setGoal({ protect: ['test', 'tset/**'], allow: ['src'] });
    expect(goal).toMatchObject({ state: 'triggered', attempts: 0, unmatched: ['tset/**'] });
    expect((await report()).text).toMatch(/^\[AUTO_CONTINUE\].*Make the tests pass.*--test/s);
    expect((await read()).goal.state).toBe('running');

    expect((await done()).text).toMatch(/^\[VERIFIER\].*Failure 1 of 5.*not ok 1 - adds/s);
    expect((await read()).goal).toMatchObject({ state: 'retrying', attempts: 1 });

    project.write({ 'src/sum.js': FIXED_SUM, 'test/more.test.js': SUM_TEST }).commit();
    done();
    const { card, markdown } = await reaches('completed');
    expect(card).toMatchObject({
      attempts: 2,
      rounds: 1,
      tokens: null,
      commit: project.git('rev-parse', 'HEAD'),
    });
    expect(markdown).toContain(
      '- test/more.test.js: new · under a protected path\n- src/sum.js: changed +1 −1',
    );
    expect((await home.session(token)).attention.kind).toBe('done');

    const { rounds } = await home.get('/api/goal/audit', { token });
    expect(rounds).toMatchObject([
      {
        round: 1,
        sent: { source: 'verifier' },
        cause: { status: 'done' },
        attempt: { number: 1, outcome: 'failed' },
      },
    ]);
    expect((await home.get('/api/away', { since: 0 })).sessions).toMatchObject([
      { token, rounds: 1, finished: expect.stringContaining('passed on attempt 2'), needs: null },
    ]);
  });

  test('blocks at exactly its number of failures across a restart, and Resume counts afresh', async () => {
    const { home, setGoal, done, reaches, resume } = await sessionIn();
    await setGoal({ verify: ['echo broken && exit 1'], maxRetries: 3 });
    expect((await done()).text).toMatch(/Make the tests pass.*Failure 1 of 3/s);
    await home.restartHub();
    expect((await done()).text).toContain('Failure 2 of 3');
    const held = done();
    expect((await reaches('blocked')).goal).toMatchObject({
      attempts: 3,
      reason: 'The verifier failed 3 times in a row.',
    });
    await resume();
    expect((await held).text).toMatch(/^\[VERIFIER\].*> broken/s);
    expect((await done()).text).toContain('Failure 1 of 3');
  });

  test('blocks with the diff when a test is skipped, and completes once that is undone', async () => {
    const { project, setGoal, done, reaches, resume } = await sessionIn();
    await setGoal({ protect: ['test/**'] });
    project.write({ 'test/sum.test.js': SUM_TEST.replace("test('adds'", "test.skip('adds'") }).commit();
    const held = done();
    const { goal, card } = await reaches('blocked');
    expect(goal.reason).toContain('test/sum.test.js');
    expect(card.diff).toContain("+test.skip('adds'");
    await resume();
    expect((await held).text).toContain('Undo this');
    project.write({ 'test/sum.test.js': SUM_TEST, 'src/sum.js': FIXED_SUM });
    done();
    await reaches('completed');
  });

  test("blocks when a floor's number falls below what it was, also after a change of the goal", async () => {
    const { project, setGoal, done, reaches } = await sessionIn();
    const floors = [{ name: 'tests passed', pattern: '^(?:#|ℹ) pass (\\d+)' }];
    project.write({ 'src/sum.js': FIXED_SUM });
    expect((await setGoal({ floors, protect: [] })).goal.floors).toMatchObject([{ min: 2 }]);
    project.write({ 'test/sum.test.js': SUM_TEST.replace(/^test\('adds'.*\n/m, '') });
    await setGoal({ protect: [], maxRetries: 9 });
    done();
    const { goal } = await reaches('blocked');
    expect(goal.reason).toBe('tests passed fell to 1, below its floor of 2.');
    expect(goal.diff).toContain("-test('adds'");
  });

  test('holds a count that has fallen against the command that replaces the verifier', async () => {
    const { project, setGoal, done, reaches } = await sessionIn();
    await setGoal();
    project.write({ 'src/sum.js': 'process.exit(0);' });
    const held = done();
    await reaches('blocked');
    await setGoal({ verify: [`${SUITE} test/sum.test.js`] });
    await held;
    done();
    expect((await reaches('blocked')).goal.reason).toContain('fell to 1');
  });

  test('keeps its baseline when it is changed, and forgives only what is accepted', async () => {
    const files = { ...FAILING_PROJECT, 'test/more.test.js': SUM_TEST, 'docs/api.md': 'Stable' };
    const { home, token, project, setGoal, done, reaches, resume } = await sessionIn(files);
    const change = (...flags) =>
      home.run(['goal', token, 'Make the tests pass', '--verify', SUITE, ...flags]);
    expect((await change('--protect', 'docs')).stdout).toMatch(/the tests.*docs.*at least 4 must run/s);
    expect((await home.run(['goal', token, '--accept'])).stderr).toContain('No changed file');
    project.write({ 'src/sum.js': FIXED_SUM, 'test/sum.test.js': null, 'docs/api.md': 'Changed' });
    const held = done();
    await reaches('blocked');
    await resume();
    await held;

    await change('--max-retries', '9');
    await home.restartHub();
    done();
    const { goal } = await reaches('blocked');
    expect(goal).toMatchObject({
      maxRetries: 9,
      reason: expect.stringMatching(/api\.md, test.sum\.test\.js/),
    });

    project.write({ 'test/more.test.js': '' });
    const { stdout } = await home.run(['goal', token, '--accept']);
    expect(stdout).toMatch(/^Accepted: docs.api\.md, test.sum\.test\.js, tests 4 → 1\n/);
    done();
    expect((await reaches('blocked')).goal.reason).toMatch(/: test.more\.test\.js\.$/);
    project.write({ 'test/more.test.js': SUM_TEST });
    await setGoal();
    done();
    await reaches('completed');
  });

  test('keeps its count of tests when it is changed', async () => {
    const { home, token, project, setGoal, done, reaches } = await sessionIn();
    await setGoal();
    project.write({ 'src/sum.js': 'process.exit(0);' });
    await setGoal({ maxRetries: 9 });
    done();
    expect((await reaches('blocked')).goal.reason).toContain('test count fell to 1, below its floor of 2');
    expect((await home.post('/api/goal/accept', { token })).accepted).toEqual(['tests 2 → 1']);
    done();
    await reaches('completed');
  });

  test('that the agent proposes runs nothing and replaces nothing until it is approved', async () => {
    const { home, token, project, report, done, read, reaches } = await sessionIn();
    report({ status: 'done', proposeGoal: { text: 'Leave a mark', verify: 'echo ran > mark' } });
    await home.until(token, (session) => session.attention?.kind === 'done');
    expect((await read()).goal).toMatchObject({ state: 'idle', proposal: { verify: ['echo ran > mark'] } });
    expect(existsSync(project.path('mark'))).toBe(false);

    const shown = await home.run(['goal', token]);
    expect(shown.stdout).toContain('as you');
    expect((await home.run(['goal', token, '--approve', 'another'])).code).toBe(1);
    expect((await home.run(['goal', token, '--approve', /--approve (\w+)/.exec(shown.stdout)[1]])).code).toBe(
      0,
    );
    await reaches('running');
    done();
    await reaches('completed');
    expect(existsSync(project.path('mark'))).toBe(true);
  });

  test('needs the key, and refuses what it cannot honour', async () => {
    const { home, token, agent } = await sessionIn();
    const set = (fields, options = {}) =>
      home.request('POST', '/api/goal', {
        body: { token, text: 'x', verify: [SUITE], ...fields },
        ...options,
      });
    expect((await set({}, { key: false })).status).toBe(401);
    const bad = [
      { maxRetries: -1 },
      { maxRetries: '3' },
      { verify: [] },
      { protect: ['../x'] },
      { protects: ['test'] },
    ];
    for (const fields of [
      ...bad,
      { floors: [{ name: 'n', pattern: '(' }] },
      { floors: [{ name: 'n', pattern: 'nowhere (\\d)' }] },
    ]) {
      const { status, body } = await set(fields);
      expect([status, body.error.message]).toEqual([400, expect.stringContaining(Object.keys(fields)[0])]);
    }
    expect((await set({ token: await agent.select('No folder') })).body.error.code).toBe('no_workspace');
  });
});

describe.skipIf(process.platform === 'win32')('a verifier', () => {
  const GATED = 'echo start >> log; while [ ! -e go ]; do sleep 0.05; done; echo end >> log';
  const logOf = (project) =>
    existsSync(project.path('log')) ? readFileSync(project.path('log'), 'utf8') : '';

  test('that cannot start because of what the agent wrote goes back to the agent', async () => {
    const { project, setGoal, done } = await sessionIn({ 'check.sh': 'true' }, { settings: AT_ONCE });
    await setGoal({ verify: ['sh check.sh'], protect: [] });
    project.write({ 'check.sh': 'nonesuch' });
    expect((await done()).text).toMatch(/^\[VERIFIER\].*exit code 127.*nonesuch/s);
  });

  test("has the login shell's PATH and none of our secrets; a missing command is a setup error", async () => {
    const env = { SHELL: '/bin/sh', GITHUB_TOKEN: 'dummy', DEEPSEEK_KEY: 'dummy' };
    const { home, token, setGoal, done, reaches, resume } = await sessionIn({}, { env });
    const user = new Project(home.root, { '.profile': `PATH="${join(home.root, 'nvm')}:$PATH"` });
    // A hub asks the shell once, and this one may have done so for its first restore point.
    await home.restartHub();
    await setGoal({ verify: ['only-in-nvm'] });
    done();
    expect((await reaches('blocked')).goal.reason).toMatch(/^Setup error.*only-in-nvm.*not found/);
    expect((await home.messages(token)).filter(({ source }) => source === 'verifier')).toEqual([]);

    user.write({ 'nvm/only-in-nvm': '#!/bin/sh\necho "[$GITHUB_TOKEN$DEEPSEEK_KEY$PCHAT_HOME]"' });
    chmodSync(user.path('nvm/only-in-nvm'), 0o755);
    await resume();
    expect((await reaches('completed')).goal.output).toBe('[]');
  });

  test('that hangs and prints without end is killed, and only the end is sent', async () => {
    const { setGoal, done } = await sessionIn({});
    await setGoal({ verify: [{ command: 'yes again', timeoutMs: 700 }] });
    const { text } = await done();
    expect(text).toMatch(/^\[VERIFIER\].*killed at its time limit.*> again/s);
    expect(text.length).toBeLessThan(8000);
  });

  test('is stopped by Stop, revives nothing, and runs again on Resume and after a restart', async () => {
    const { home, token, project, setGoal, done, reaches, resume } = await sessionIn(
      {},
      { settings: AT_ONCE },
    );
    await setGoal({
      verify: ['echo $$ >> log; while [ ! -e go ]; do sleep 0.05; done; exit 1'],
      allow: ['src'],
    });
    const pids = () => logOf(project).split('\n').filter(Boolean);
    const held = done();
    await expect.poll(() => pids().length).toBe(1);
    await home.post('/api/session/pause', { token, paused: true });
    await expect.poll(() => spawnSync('ps', ['-p', pids()[0]]).status).toBe(1);
    expect((await reaches('triggered')).goal.attempts).toBe(0);
    expect(await home.session(token)).toMatchObject({ paused: true, pendingWait: true, totalRounds: 0 });

    await resume();
    await expect.poll(() => pids().length).toBe(2);
    await home.restartHub();
    await expect.poll(() => pids().length).toBe(3);
    project.write({ go: '' });
    expect((await held).text).toContain('Failure 1 of 5');
  });

  test('may write a report outside the allowed paths, also while its floors are measured', async () => {
    const { setGoal, done, reaches } = await sessionIn({});
    const floors = [{ name: 'tests', pattern: 'pass (\\d+)' }];
    await setGoal({ verify: ['echo pass 2 | tee -a report'], allow: ['src'], floors });
    done();
    await reaches('completed');
  });

  test('is not run on tests that were changed behind a symbolic link', async () => {
    const { home, project, setGoal, done, reaches } = await sessionIn({ 'checks/a.js': 'one' });
    symlinkSync('checks', project.path('test'));
    symlinkSync(home.makeFolder('elsewhere'), project.path('shared'));
    const { goal } = await setGoal({ verify: ['exit 0'], protect: ['test/**', 'shared'] });
    expect(goal.unmatched).toEqual(['shared']);
    project.write({ 'test/a.js': 'two' });
    done();
    expect((await reaches('blocked')).goal.reason).toContain('checks/a.js');
  });

  test('that is slow does not hold up setting the goal, and its tests are counted all the same', async () => {
    const { project, setGoal, done, reaches } = await sessionIn();
    const { goal } = await setGoal({ verify: [`${SUITE} > out; ${GATED}; cat out`] });
    expect(goal.state).toBe('triggered');
    project.write({ 'src/sum.js': 'process.exit(0);' });
    done();
    await reaches('verifying');
    project.write({ go: '' });
    expect((await reaches('blocked')).goal.reason).toContain('fell to 1');
  });

  test('takes turns with the others in its workspace', async () => {
    const first = await sessionIn({});
    const second = await first.join('Another');
    for (const each of [first, second]) await each.setGoal({ verify: [GATED] });
    for (const each of [first, second]) each.done();
    for (const each of [first, second]) await each.reaches('verifying');
    await expect.poll(() => logOf(first.project)).toBe('start\n');
    first.project.write({ go: '' });
    for (const each of [first, second]) await each.reaches('completed');
    expect(logOf(first.project)).toBe('start\nend\nstart\nend\n');
  });

  test("does not hold up the person's message, which voids the claim", async () => {
    const { home, token, project, setGoal, done, reaches } = await sessionIn({});
    await setGoal({ verify: [GATED] });
    const held = done();
    await expect.poll(() => logOf(project)).toBe('start\n');
    await home.reply(token, 'One more thing');
    expect((await held).text).toMatch(/^\[USER_MESSAGE\].*\n\nOne more thing$/s);
    expect((await reaches('running')).goal.attempts).toBe(0);
    await home.post('/api/session/end', { token });
    await reaches('failed');
  });
});
