import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runningHome } from '../support/fixtures.ts';
import { commit, git, repository, worktrees, write } from './git.ts';
import { never, service, standInAgent } from './support.ts';

async function scene(play) {
  const home = await runningHome({ settings: { autoContinueDelayMs: 0 } });
  const folder = repository(home);
  const { turns, spec } = await standInAgent(home, play);
  const untilBadge = (token, wanted) => home.until(token, ({ badge }) => badge === wanted);
  async function queue(prompts, fields) {
    const { runs } = await home.post('/api/runs/queue', { ...spec, folder, prompts, ...fields });
    return runs.map(({ token }) => token);
  }
  async function finished(prompt, fields) {
    const [token] = await queue([prompt], fields);
    await untilBadge(token, 'done');
    return token;
  }
  const read = (path) => readFileSync(join(folder, path), 'utf8');
  const leftOver = () => [worktrees(folder), git(folder, 'branch', '--list', 'pchat/*')];
  return { home, folder, turns, spec, queue, finished, untilBadge, read, leftOver };
}

const lastWord = (prompt) => prompt.split(/\s/).at(-1);
const writeNamed = ({ cwd, prompt }) => write(cwd, lastWord(prompt), 'task');

test('tasks in order build on one another across a restart, and are merged and discarded in order', async () => {
  const { home, folder, turns, spec, untilBadge, read, leftOver } = await scene((turn) =>
    turn.step === 0 ? never() : writeNamed(turn),
  );
  const flags = ['--agent', spec.agent, '--binary', spec.binary, '--in-order'];
  const { stdout } = await home.run(['run', 'queue', ...flags, '1. a\n2. b\n3. c'], { cwd: folder });
  const [a, b, c] = stdout.match(/ct_\w+/g);
  await expect.poll(() => turns.length).toBe(1);
  expect((await home.run(['run', 'list'])).stdout).toMatch(/working.*\n.*queued.*\n.*queued/);
  expect(await home.get('/api/changes', { token: c })).toMatchObject({ problem: null, points: [] });
  await home.killHub();
  await home.startHub();
  await untilBadge(c, 'done');
  expect(turns.map(({ prompt }) => lastWord(prompt))).toEqual(['a', 'a', 'b', 'c']);

  expect(await home.run(['run', 'merge', b])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('builds on "a"'),
  });
  await expect(home.post('/api/runs/discard', { token: b })).rejects.toThrow('discard that first');
  expect((await home.run(['run', 'discard', c])).code).toBe(0);
  expect((await home.run(['run', 'keep', a])).code).toBe(0);
  expect([(await home.session(a)).badge, (await home.session(c)).badge]).toEqual(['kept', 'discarded']);
  for (const token of [a, b]) {
    await home.post('/api/runs/merge', { token });
    await untilBadge(token, 'merged');
  }
  expect([read('a'), read('b'), existsSync(join(folder, 'c'))]).toEqual(['task', 'task', false]);
  expect(leftOver()).toEqual([0, '']);
});

test('a run that crashed, was stopped or sleeps says so', async () => {
  const { home, turns, queue, untilBadge } = await scene(
    ({ prompt }) =>
      ({ crash: { fail: 'No memory' }, sleep: 'STATUS: wake 60', hang: never() })[lastWord(prompt)],
  );
  const [crash, sleep, hang] = await queue(['crash', 'sleep', 'hang']);
  await expect.poll(() => turns.length).toBe(3);
  await expect(home.post('/api/runs/merge', { token: hang })).rejects.toThrow('has not finished');
  await home.post('/api/runs/stop', { token: hang });
  await Promise.all([
    untilBadge(crash, 'crashed'),
    untilBadge(sleep, 'sleeping'),
    untilBadge(hang, 'stopped'),
  ]);
});

test("a merge leaves uncommitted work alone, and runs nothing that the repository's config names", async () => {
  const { home, folder, finished, read } = await scene(({ cwd }) => write(cwd, 'list', 'A\nb\nc\nd\ne\n'));
  commit(folder, '.gitattributes', 'list merge=own\n');
  commit(folder, 'list', 'a\nb\nc\nd\ne\n');
  const token = await finished('Edit');
  commit(folder, 'list', 'a\nb\nc\nd\nE\n');
  write(folder, 'staged', 'mine');
  git(folder, 'add', 'staged');
  write(folder, '.gitignore', 'mine');
  write(folder, 'list', 'mine');
  const ran = join(home.root, 'ran');
  git(folder, 'config', 'merge.own.driver', `touch ${ran}`);
  git(folder, 'config', 'merge.autoStash', 'true');
  git(folder, 'config', 'branch.main.mergeOptions', '--squash');
  for (const hook of ['post-merge', 'pre-merge-commit', 'post-checkout'])
    write(folder, `.git/hooks/${hook}`, `#!/bin/sh\ntouch ${ran}`, 0o755);

  const refused = await home.run(['run', 'merge', token]);
  expect(refused).toMatchObject({ code: 1, stdout: expect.stringContaining('uncommitted changes to list') });
  expect(read('list')).toBe('mine');
  write(folder, 'list', 'a\nb\nc\nd\nE\n');
  expect(await home.run(['run', 'merge', token])).toMatchObject({ code: 0, stdout: 'Merged into main.\n' });
  expect([read('list'), existsSync(ran)]).toEqual(['A\nb\nc\nd\nE\n', false]);
  expect(git(folder, 'status', '-s')).toBe('M .gitignore\nA  staged');
});

test('a merge outlives the hub, verifies again when the target moves, and hands a failure back', async () => {
  const { home, folder, turns, finished, untilBadge, leftOver } = await scene(({ cwd, step }) =>
    write(cwd, step === 0 ? 'work' : 'fix', 'task'),
  );
  const during = [];
  const { url } = await service(async () => (await during.shift()?.()) ?? {});
  const verify = [`node -e "fetch('${url}')"; touch dropping; test ! -e rule -o -e fix`];
  const token = await finished('Begin', { verify });
  during.push(
    async () => {
      await home.killHub();
      await home.startHub();
    },
    () => void commit(folder, 'rule', 'needs the fix'),
    () => void git(folder, 'switch', '--create', 'elsewhere'),
  );
  expect(await home.run(['run', 'merge', token])).toMatchObject({ code: 0 });
  await untilBadge(token, 'merged');
  expect(turns.map(({ prompt }) => prompt.includes('this command fails'))).toEqual([false, true]);
  expect(git(folder, 'ls-tree', '--name-only', 'main', 'fix', 'rule', 'work')).toBe('fix\nrule\nwork');
  expect([git(folder, 'status', '-s'), existsSync(join(folder, 'work')), ...leftOver()]).toEqual([
    '',
    false,
    0,
    '',
  ]);
});

test('Interrupt, Pause all or a message calls off a merge that is being verified', async () => {
  const { home, folder, turns, finished } = await scene(({ cwd }) => write(cwd, 'work', 'task'));
  const during = [];
  const { url } = await service(async () => (await during.shift()?.()) ?? {});
  const token = await finished('Begin', { verify: [`node -e "fetch('${url}')"`] });
  const tip = git(folder, 'rev-parse', 'main');
  for (const [path, body] of [
    ['/api/session/interrupt', { token }],
    ['/api/session/pause', { paused: true }],
  ]) {
    during.push(() => home.post(path, body));
    await home.post('/api/runs/merge', { token });
    await expect.poll(async () => (await home.get('/api/runs')).runs[0].notMerged).toBe('You stopped it.');
    expect(git(folder, 'rev-parse', 'main')).toBe(tip);
  }
  await home.post('/api/session/pause', { paused: false });
  during.push(() => home.post('/api/reply', { token, text: 'Wait, not yet' }));
  await home.post('/api/runs/merge', { token });
  await home.until(token, ({ badge }) => turns.length === 2 && badge === 'done');
  expect([turns[1].prompt.includes('Wait, not yet'), git(folder, 'rev-parse', 'main')]).toEqual([true, tip]);
});

test('a conflict that the agent leaves marked is never merged', async () => {
  const { home, folder, turns, finished } = await scene(({ cwd, step }) =>
    step === 0 ? write(cwd, 'a 文件', 'task\n') : 'Done.',
  );
  commit(folder, '.gitattributes', '* conflict-marker-size=32\n');
  const token = await finished('Begin');
  const tip = commit(folder, 'a 文件', 'person\n');
  const { code, stdout } = await home.run(['run', 'merge', token]);
  expect([code, stdout]).toEqual([1, 'Not merged. These files conflict: a 文件.\n']);
  expect([turns.length, git(folder, 'rev-parse', 'main'), worktrees(folder)]).toEqual([4, tip, 0]);
});

test('a limit on the network that cannot be enforced refuses the run', async () => {
  const { home, spec, queue } = await scene();
  const claude = { agent: 'claude', binary: spec.binary, network: [] };
  await expect(queue(['x'], { network: [] })).rejects.toThrow('Cursor CLI takes');
  await expect(queue(['x'], { ...claude, permission: 'full' })).rejects.toThrow('has no sandbox');
  await expect(queue(['x'], { ...claude, mcpServers: { a: { command: 'a' } } })).rejects.toThrow(
    'MCP server',
  );
  await expect(queue(['x'], { ...claude, network: ['https://a.test'] })).rejects.toThrow('must be a domain');
  expect((await home.get('/api/runs')).runs).toEqual([]);
});
