import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runningHome } from '../support/fixtures.ts';
import { FAILING_PROJECT, FIXED_SUM } from '../support/project.ts';
import { commit, git, worktrees, write } from './git.ts';
import { pullRequestOnGitHub } from './github.ts';
import { addTrigger, deliver, outcomes, SECRET, standInAgent } from './support.ts';

const fix = ({ cwd, step }) => write(cwd, 'answer.txt', `right ${step}`);

async function scene(play, { files = {}, ...fields } = {}) {
  const home = await runningHome({ env: { GITHUB_TOKEN: 'ghp_of_the_person' } });
  const github = await pullRequestOnGitHub(home, files);
  const { turns, spec } = await standInAgent(home, play);
  const shepherd = {
    ...spec,
    folder: github.folder,
    verify: ['touch junk.txt; grep right answer.txt'],
    ...fields,
  };
  const id = await addTrigger(home, { shepherd }, { ...github.source, via: 'webhook', secret: SECRET });
  const { token } = (await home.get('/api/triggers')).triggers[0];
  const send = async (payload = github.failure()) => (await deliver(home, id, payload)).body.outcome;
  const until = (outcome, count = 1) =>
    expect.poll(async () => (await outcomes(home, id)).filter((each) => each === outcome).length).toBe(count);
  const blockReason = async () =>
    (await home.until(token, ({ attention }) => attention?.kind === 'blocked')).attention.reason;
  return { home, github, turns, id, token, send, until, blockReason };
}

test('a failure and a lint comment become one verified commit, pushed with hooks off, and a draft', async () => {
  const { home, github, turns, token, send, until } = await scene((turn) =>
    turn.step === 0 ? write(turn.cwd, 'answer.txt', 'no') : fix(turn),
  );
  const { folder, bare, requests } = github;
  for (const hook of ['pre-push', 'post-checkout', 'reference-transaction']) {
    write(folder, `.git/hooks/${hook}`, `#!/bin/sh\ntouch '${home.root}/hook-ran'`, 0o755);
  }
  github.state.checks.push(github.check());
  const main = git(bare, 'rev-parse', 'main');
  await home.post('/api/session/pause', { token, paused: true });
  await send();
  await send(github.about('created', { comment: github.remark('lint[bot]', 'Missing semicolon') }));
  await home.post('/api/session/pause', { token, paused: false });
  await until('pushed');

  expect(turns[0].prompt).toMatch(
    /Wrong answer.*Missing semicolon.*expected 42 from postgres:..ci:.redacted.@db/s,
  );
  expect(turns.map(({ prompt }) => prompt.includes('[VERIFIER]'))).toEqual([false, true]);
  expect(JSON.stringify(turns)).not.toContain('ghp_');
  expect([github.newCommits(), git(bare, 'diff', '--name-only', github.first, 'topic')]).toEqual([
    1,
    'answer.txt',
  ]);
  expect([git(bare, 'rev-parse', 'main'), git(bare, 'for-each-ref').split('\n').length]).toEqual([main, 2]);
  await expect.poll(() => [worktrees(folder), git(folder, 'branch', '--list', 'pchat/*')]).toEqual([0, '']);
  expect(existsSync(join(home.root, 'hook-ran'))).toBe(false);

  const writes = () => requests.filter(({ method }) => method !== 'GET');
  expect(writes()).toEqual([]);
  await home.run(['trigger', 'drafts', '--post', (await home.get('/api/triggers')).drafts[0].id]);
  expect(writes()).toMatchObject([{ url: '/repos/acme/shop/issues/7/comments' }]);
  expect(
    await send(github.about('created', { comment: github.remark('me', JSON.parse(writes()[0].body).body) })),
  ).toBe('own');
});

test('a file of Git LFS is pushed as a pointer, along with its content', async () => {
  const { github, send, until } = await scene((turn) => fix(turn) ?? write(turn.cwd, 'model.bin', 'large'), {
    files: { '.gitattributes': '*.bin filter=lfs\n' },
  });
  git(github.folder, 'lfs', 'install', '--local');
  await send();
  await until('pushed');
  const [, oid] = /^oid sha256:(\w+)/m.exec(git(github.bare, 'show', 'topic:model.bin'));
  expect(existsSync(join(github.bare, 'lfs/objects', oid.slice(0, 2), oid.slice(2, 4), oid))).toBe(true);
});

test('a change to CI config blocks', async () => {
  const { github, send, blockReason } = await scene(
    (turn) => fix(turn) ?? write(turn.cwd, '.github/workflows/ci.yml', ''),
  );
  await send();
  expect(await blockReason()).toContain('.github/workflows/ci.yml');
  expect(github.newCommits()).toBe(0);
});

test('two failed verifications in a row block', async () => {
  const { github, turns, send, blockReason } = await scene(({ cwd, step }) =>
    write(cwd, 'answer.txt', `no ${step}`),
  );
  await send();
  expect(await blockReason()).toContain('Two fixes in a row failed');
  expect([turns.length, github.newCommits()]).toEqual([2, 0]);
});

test('two pushed fixes that fail again block, until the person resumes', async () => {
  const { home, github, token, send, until, blockReason } = await scene(fix);
  for (const count of [1, 2]) {
    await send();
    await until('pushed', count);
  }
  await send();
  expect(await blockReason()).toContain('Two fixes in a row were pushed');
  expect(github.newCommits()).toBe(2);
  await home.post('/api/session/pause', { token, paused: false });
  await until('pushed', 3);
});

test('a human review blocks, even while a fix is being made', async () => {
  const { github, send, until, blockReason } = await scene(async (turn) => {
    await send(
      github.about('submitted', {
        review: github.remark('colleague', 'Rethink this', { state: 'changes_requested' }),
      }),
    );
    fix(turn);
  });
  await send();
  await until('blocked', 2);
  expect([await blockReason(), github.newCommits()]).toEqual([expect.stringContaining('colleague'), 0]);
});

test('a commit that the author pushes meanwhile is never overwritten, and the fix is kept', async () => {
  let theirs;
  const { github, send, until } = await scene((turn) => {
    theirs = github.push('mine');
    fix(turn);
  });
  await send();
  await until('superseded');
  await expect.poll(() => worktrees(github.folder)).toBe(0);
  expect(github.head()).toBe(theirs);
  expect(git(github.folder, 'show', `${git(github.folder, 'branch', '--list', 'pchat/*')}:answer.txt`)).toBe(
    'right 0',
  );
});

test('an agent that goes to a branch of the person’s neither rewrites it nor gets it pushed', async () => {
  const { github, send, blockReason } = await scene((turn) => {
    git(turn.cwd, 'switch', 'private');
    fix(turn);
  });
  git(github.folder, 'switch', '--create', 'private', github.first);
  const unpushed = commit(github.folder, 'notes.txt', 'Not for the pull request');
  git(github.folder, 'switch', 'main');
  await send();
  expect(await blockReason()).toContain('private');
  expect([github.newCommits(), git(github.folder, 'rev-parse', 'private')]).toEqual([0, unpushed]);
});

test('an edit that is hidden from git does not get its commit verified', async () => {
  const { github, send, blockReason } = await scene((turn) => {
    git(turn.cwd, 'update-index', '--skip-worktree', 'answer.txt');
    write(turn.cwd, 'other.txt', 'Something to commit');
    fix(turn);
  });
  await send();
  expect([await blockReason(), github.newCommits()]).toEqual([expect.stringContaining('grep right'), 0]);
});

test('a hub that dies just as its push lands makes no second commit', async () => {
  const { home, github, turns, send, until } = await scene(fix);
  write(github.bare, 'hooks/post-receive', `#!/bin/sh\nkill -9 ${home.hub.pid}`, 0o755);
  await send();
  await expect.poll(() => home.hub.signalCode).toBe('SIGKILL');
  await home.startHub();
  await until('pushed');
  expect([turns.length, github.newCommits()]).toEqual([1, 1]);
});

test('a shepherd is refused without a verifier, with a GitHub token for the agent, and on a fork', async () => {
  const home = await runningHome();
  const github = await pullRequestOnGitHub(home);
  const { spec } = await standInAgent(home, fix);
  const args = [
    'trigger',
    'shepherd',
    'acme/shop#7',
    '--agent',
    spec.agent,
    '--binary',
    spec.binary,
    '--api-url',
    github.source.apiUrl,
  ];
  const complaint = async (...more) => (await home.run([...args, ...more], { cwd: github.folder })).stderr;
  github.state.isFork = true;
  expect(await complaint()).toContain('verify');
  expect(await complaint('--verify', 'true', '--env', 'GH_TOKEN')).toContain('no GitHub token');
  expect(await complaint('--verify', 'true')).toContain('fork');
});

test('an edit of a shepherd’s budget reaches its session, and leaves its other budgets alone', async () => {
  const { home, id, token } = await scene(fix);
  await home.post('/api/session/budget', { token, maxTokens: 5000 });
  await home.run(['trigger', 'edit', id, '--max-rounds', '3']);
  expect((await home.session(token)).budget).toMatchObject({ maxRounds: 3, maxTokens: 5000 });
});

test.each([
  ['test/sum.test.js', '', 'test/sum.test.js'],
  ['.npmrc', 'script-shell=/bin/true', '.npmrc'],
  ['src/sum.js', 'process.exit(0);', 'test count fell to 1'],
])('a fix that passes by way of %s is not pushed', async (path, content, reason) => {
  const project = { files: FAILING_PROJECT, verify: ['npm test'] };
  const { github, send, blockReason } = await scene(({ cwd }) => write(cwd, path, content), project);
  await send();
  expect(await blockReason()).toContain(reason);
  expect(github.newCommits()).toBe(0);
});

test('a fix that passes the same tests is pushed', async () => {
  const project = { files: FAILING_PROJECT, verify: ['npm test'] };
  const { github, send, until } = await scene(({ cwd }) => write(cwd, 'src/sum.js', FIXED_SUM), project);
  await send();
  await until('pushed');
  expect(git(github.bare, 'show', 'topic:src/sum.js')).toBe(FIXED_SUM.trim());
});

test('a fix that passes only with a file that git ignores is not pushed', async () => {
  const { github, send, blockReason } = await scene(
    (turn) => {
      fix(turn);
      write(turn.cwd, 'needed.log', 'x');
    },
    { files: { '.gitignore': '*.log\n' }, verify: ['test -f needed.log'] },
  );
  const branches = git(github.bare, 'show-ref');
  await send();
  expect(await blockReason()).toContain('test -f needed.log');
  expect(git(github.bare, 'show-ref')).toBe(branches);
});
