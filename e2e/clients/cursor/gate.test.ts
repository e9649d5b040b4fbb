import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { emptyHome, runningHome } from '../../support/fixtures.ts';
import { killAndWait } from '../../support/home.ts';
import { installedPorts } from './installed.ts';
import { CursorStandIn } from './stand-in.ts';

async function gatedProject(home) {
  const project = home.makeFolder('code/我的 项目');
  const gate = (...args) => home.run(['gate', ...args], { cwd: project });
  const { stdout: said } = await gate('on');
  const cursor = new CursorStandIn(await installedPorts(home), { limitMs: 60_000, serial: true });
  return { project, gate, said, cursor, tab: cursor.openTab(project) };
}

async function openRequest(home) {
  const open = async () => (await home.get('/api/requests')).requests;
  await expect.poll(open).toHaveLength(1);
  return (await open())[0];
}

test('in a gated project, what the allowlist lacks waits for the person, in every conversation', async () => {
  const home = await runningHome();
  const { gate, said, cursor, tab } = await gatedProject(home);
  async function answered(call, answer) {
    const request = await openRequest(home);
    await home.post('/api/requests/answer', { id: request.id, ...answer });
    return { ...request, result: await call };
  }
  expect(said).toMatch(/Run Everything.*Other projects are not gated/s);
  expect(await cursor.openTab(home.makeFolder('other')).runCommand('rm -r build')).toBe('ran');

  await tab.submit('Tidy up.');
  expect(await answered(tab.runCommand('rm -r build'), { decision: 'deny', text: 'Keep it.' })).toMatchObject(
    {
      ...{ token: null, kind: 'permission', detail: 'rm -r build', always: 'rm -r build' },
      result: 'The user denied this: Keep it.',
    },
  );

  const token = /ct_\w+/.exec(await tab.callTool('select_conversation', { cursorTitle: 'A' }))[0];
  await gate('allow', 'git diff *');
  const line = 'git diff --stat && npm test';
  expect(await answered(tab.runCommand(line), { decision: 'always' })).toMatchObject({
    token,
    result: 'ran',
  });
  expect(JSON.parse((await gate('--json')).stdout).gates[0].rules).toEqual(['git diff *', 'npm test']);
  expect(await tab.runCommand(line)).toBe('ran');

  await gate('remove', 'npm test');
  const bySubagent = tab.delegate((subagent) => subagent.runCommand('npm test'));
  expect(await answered(bySubagent, { decision: 'allow' })).toMatchObject({ result: 'ran' });
  const borrowedName = tab.callOtherServer('github', 'wait_for_user_input', { a: 1 });
  expect(await answered(borrowedName, { decision: 'deny' })).toMatchObject({
    result: expect.stringContaining('The user denied this'),
  });
});

test('a request outlives a crash of the hub, and with no hub or no gate only the allowlist runs', async () => {
  const home = await runningHome();
  const { project, gate, tab, cursor } = await gatedProject(home);
  await gate('allow', 'npm test');

  const call = tab.runCommand('make');
  const { id } = await openRequest(home);
  await killAndWait(home.hub);
  await home.startHub();
  await home.post('/api/requests/answer', { id, decision: 'allow' });
  expect(await call).toBe('ran');

  await killAndWait(home.hub);
  expect(await tab.runCommand('npm test')).toBe('ran');
  expect(await tab.runCommand('rm x')).toContain('its hub is not running');

  writeFileSync(join(home.folder, 'install/gates.json'), '{');
  expect(await tab.runCommand('npm test')).toContain('gates.json cannot be read');
  const elsewhere = cursor.openTab(home.makeFolder('other'));
  expect(await elsewhere.runCommand('make')).toBe('ran');
  const copy = join(home.folder, 'install/gated-projects.json');
  const gated = readFileSync(copy);
  writeFileSync(copy, '[');
  expect(await tab.runCommand('npm test')).toContain('gates.json cannot be read');
  const launcher = join(home.folder, 'bin', process.platform === 'win32' ? 'pchat.cmd' : 'pchat');
  writeFileSync(launcher, readFileSync(launcher, 'utf8').replaceAll('pchat.cjs', 'gone.cjs'));
  expect(await elsewhere.runCommand('make')).toBe('A hook failed.');
  writeFileSync(copy, gated);
  expect(await tab.runCommand('npm test')).toBe('A hook failed.');
  expect(await elsewhere.runCommand('make', project)).toBe('A hook failed.');
  expect(await elsewhere.runCommand('make')).toBe(process.platform === 'win32' ? 'A hook failed.' : 'ran');
});

test('the gate is off by default, refuses a hooks.json that Cursor drops, and goes with an uninstall', async () => {
  const home = emptyHome();
  const cwd = home.makeFolder('project');
  const run = (...args) => home.run(args, { cwd });
  const file = join(home.makeFolder('.cursor'), 'hooks.json');
  const hasGate = () => existsSync(file) && readFileSync(file, 'utf8').includes('gate check');
  const own = '{"version": 1, "hooks": {"preToolUse": [{"command": "mine", "matcher": "Shell"}]}}';

  writeFileSync(file, own.replace('Shell', '*.ts'));
  expect(await run('gate', 'on')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('matcher is not'),
  });
  expect(readFileSync(file, 'utf8')).toBe(own.replace('Shell', '*.ts'));

  writeFileSync(file, own);
  await run('install', 'cursor');
  expect(hasGate()).toBe(false);
  for (const undo of [['gate', 'off'], ['uninstall', '--project', '.'], ['uninstall']]) {
    await run('gate', 'on');
    expect(hasGate()).toBe(true);
    expect((await run(...undo)).stdout).toContain('Take Cursor off Run Everything');
    expect(hasGate()).toBe(false);
  }
  expect(readFileSync(file, 'utf8')).toBe(own);
  expect((await run('gate')).stdout).toContain('No project is gated');
});

test('the doctor fails when Cursor would not ask the gate', async () => {
  const home = await runningHome();
  await home.post('/api/gates/switch', { project: home.makeFolder('project'), on: true });
  const file = join(home.root, '.cursor/hooks.json');
  writeFileSync(file, readFileSync(file, 'utf8').replace('{', '{"$schema": "https://example.com",'));
  expect((await home.run(['doctor'])).stdout).toMatch(/FAIL {2}Cursor: gate .*\$schema/);
});
