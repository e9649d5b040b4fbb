import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fingerprintOf } from './fingerprint.ts';

vi.mock('../../host/user-path.ts', () => ({ userPath: async () => process.env.PATH }));

function workspace() {
  const root = mkdtempSync(join(tmpdir(), 'pchat-workspace-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const write = (file, text) => {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), text);
  };
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: root,
      stdio: 'ignore',
    });
  const changes = async (act) => {
    const before = await fingerprintOf(root);
    act();
    return (await fingerprintOf(root)) !== before;
  };
  return { root, write, git, changes };
}

test('in a plain folder, edits count and dependencies do not', async () => {
  const { write, changes } = workspace();
  expect(await changes(() => write('src/深/a.ts', '1'))).toBe(true);
  expect(await changes(() => write('src/深/a.ts', '12'))).toBe(true);
  expect(await changes(() => write('node_modules/x/index.js', ''))).toBe(false);
});

test('in a plain folder, what lies deeper than 20,000 files goes unseen', async () => {
  const { root, write, changes } = workspace();
  write('deep/a.txt', '1');
  const fill = (from, to) => {
    for (let name = from; name < to; name++) writeFileSync(join(root, `${name}`), '');
  };
  fill(0, 19_990);
  expect(await changes(() => write('deep/a.txt', '12'))).toBe(true);
  fill(19_990, 20_000);
  expect(await changes(() => write('deep/a.txt', '123'))).toBe(false);
  expect(await changes(() => write('0', '1'))).toBe(true);
});

test('in a repository, commits and edits count and ignored files do not', async () => {
  const { write, git, changes } = workspace();
  git('init');
  write('.gitignore', '*.log');
  git('add', '.');
  expect(await changes(() => git('commit', '-m', 'one'))).toBe(true);
  expect(await changes(() => git('commit', '--allow-empty', '-m', 'two'))).toBe(true);
  expect(await changes(() => write('new.ts', ''))).toBe(true);
  expect(await changes(() => write('server.log', 'GET /'))).toBe(false);
});

test('work in a repository inside the workspace counts', async () => {
  const { write, git, changes } = workspace();
  write('lib/a.txt', '1');
  git('init');
  git('init', 'lib');
  expect(await changes(() => write('lib/a.txt', '12'))).toBe(true);
});

test("no command from the repository's config is run", async () => {
  const { root, write, git } = workspace();
  git('init');
  write('.gitattributes', '* filter=marker');
  write('a.txt', '1');
  git('add', '.');
  for (const setting of ['core.fsmonitor', 'filter.marker.clean']) git('config', setting, 'touch ran');
  write('a.txt', '2');
  expect(await fingerprintOf(root)).not.toBeNull();
  expect(existsSync(join(root, 'ran'))).toBe(false);
});

test('a missing folder has none', async () => {
  expect(await fingerprintOf(join(workspace().root, 'gone'))).toBeNull();
});

test('without git, a repository has none and the cause is told, while a plain folder still has one', async () => {
  const [repository, plain] = [workspace(), workspace()];
  repository.git('init');
  repository.write('.gitignore', '*.log');
  repository.write('app/server.log', 'GET /');
  vi.stubEnv('PATH', plain.root);
  onTestFinished(() => vi.unstubAllEnvs());
  const notices = { add: vi.fn() };
  expect(await fingerprintOf(join(repository.root, 'app'), notices)).toBeNull();
  expect(await fingerprintOf(plain.root, notices)).not.toBeNull();
  expect(notices.add.mock.calls).toEqual([
    ['stall-check', expect.objectContaining({ en: expect.stringContaining('git is not installed') })],
  ]);
});
