import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sessionIn } from '../goals/goal.testing.ts';
import { emptyHome, runningHome, runningSession } from '../support/fixtures.ts';
import { killAndWait } from '../support/home.ts';
import { png } from '../support/images.ts';
import { FAILING_PROJECT } from '../support/project.ts';
import { repository } from '../triggers/git.ts';
import { pullRequestOnGitHub } from '../triggers/github.ts';
import { addTrigger, deliver, never, SECRET, service, standInAgent } from '../triggers/support.ts';
import { backUp, exchange, filesIn, pchat, personsMessages, unpacked, writeIn } from './support.ts';

async function restoredElsewhere(file) {
  const other = emptyHome();
  const result = await pchat(other, ['restore', file]);
  expect(existsSync(join(other.folder, 'hub.json'))).toBe(false);
  return { other: await other.startHub(), ...result };
}

test('a backup taken while messages arrive restores elsewhere with each acknowledged one, once', async () => {
  const scene = await runningSession();
  const { home, token } = scene;
  const long = '长\u2028'.repeat(20_000);
  await exchange(scene, 'first');
  await home.reply(token, long, { images: [{ mimeType: 'image/png', data: png(3, 3).toString('base64') }] });
  writeIn(home.folder, 'playbooks/发布.md', 'How to release');

  const sent = [];
  let file;
  const backingUp = backUp(home).then((done) => (file = done));
  while (!file && sent.length < 400) await home.reply(token, `m${sent.push(`m${sent.length + 1}`)}`);
  await backingUp;
  expect(statSync(file).mode & 0o777).toBe(0o600);
  await home.killHub();

  const { other } = await restoredElsewhere(file);
  const [first, , ...rest] = await personsMessages(other, token);
  expect([first, rest]).toEqual(['first', sent.slice(0, rest.length)]);
  expect(await other.session(token)).toMatchObject({ paused: true, dialogueState: 'OFF' });
  expect(filesIn(other.folder)['playbooks/发布.md']).toBe('How to release');

  const result = await (await other.connect()).wait(token, 'Back again');
  const [path] = /\S+attachments\S+\.txt/.exec(result.text);
  expect(result.text).toMatch(/^\[USER_MESSAGE\] id=\S+ repeat/);
  expect([path.startsWith(other.folder), readFileSync(path, 'utf8')]).toEqual([true, long]);
  expect(result.content[1].data).toBe(png(3, 3).toString('base64'));
});

test('newer data is named and left alone, and with --force it is kept', async () => {
  const scene = await runningSession();
  const { home, agent, token } = scene;
  await exchange(scene, 'old');
  writeIn(home.folder, 'modes/night.md', 'as it was');
  const file = await backUp(home);
  const refusal = async () => JSON.parse((await home.run(['restore', file, '--json'])).stdout).error;
  expect(await refusal()).toMatchObject({ code: 'hub_running' });

  await exchange(scene, 'new');
  const later = await agent.select('Later', { newPlan: true });
  writeIn(home.folder, 'modes/night.md', 'edited');
  const { code, message } = await refusal();
  expect(code).toBe('newer_data');
  expect(message).toContain(`${token} "A chat": 3 messages, the last at`);
  expect(message).toContain(`${later} "Later": not in the backup`);
  expect(message).toContain('modes/night.md: changed');
  expect(await personsMessages(home, token)).toEqual(['old', 'new']);

  const { kept } = await pchat(home, ['restore', file, '--force']);
  // Nothing is newer now.
  await pchat(home, ['restore', file]);
  expect(await personsMessages(await home.startHub(), token)).toEqual(['old']);
  expect([home.folder, kept].map((each) => filesIn(each)['modes/night.md'])).toEqual(['as it was', 'edited']);
  const undo = (await pchat(home, ['backup', 'undo'], { env: { PCHAT_HOME: kept } })).file;
  expect(await personsMessages((await restoredElsewhere(undo)).other, token)).toEqual(['old', 'new']);
});

test('a home that was only ever opened takes a backup without a question', async () => {
  const { home, token } = await runningSession();
  const used = await runningHome();
  await used.get('/api/triggers');
  await pchat(used, ['stop']);
  await pchat(used, ['restore', await backUp(home)]);
  expect(await (await used.startHub()).session(token)).toMatchObject({ paused: true });
});

test('a restore releases a waiting agent, whose server can go on afterwards', async () => {
  const { home, agent, token } = await runningSession();
  const answer = agent.wait(token, 'Waiting');
  await home.untilWaiting(token);
  await pchat(home, ['restore', await backUp(home), '--force']);
  expect((await answer).text).toMatch(/^\[RELEASED\]/);
  expect(await (await home.startHub()).session(token)).toMatchObject({ paused: true });
  await home.reply(token, 'Go on');
  await expect.poll(async () => (await agent.wait(token, 'Waiting')).text).toContain('Go on');
});

test('Ctrl+C, or a write that fails half-way, leaves the earlier backup, and nothing beside it', async () => {
  const home = await runningHome();
  const folder = home.makeFolder('backups');
  const file = await backUp(home, join(folder, 'chats.tar.gz'));
  const before = readFileSync(file);
  // Enough to be still at it when the signal comes.
  const noise = randomBytes(1024 * 1024);
  for (let count = 0; count < 100; count++) writeIn(home.folder, `attachments/ct_1/${count}.bin`, noise);
  const watcher = watch(folder);
  const child = home.spawn(['backup', file]);
  await once(watcher, 'change').finally(() => watcher.close());
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([1, null]);
  const limited = ['-c', 'ulimit -f 2000; exec "$@"', 'sh', process.execPath, home.program, 'backup', file];
  expect(spawnSync('sh', limited, { env: home.env, encoding: 'utf8' }).stderr).toMatch(/^pchat: EFBIG.*\n$/);
  expect([readdirSync(folder), readFileSync(file).equals(before)]).toEqual([['chats.tar.gz'], true]);
});

test('a GitHub trigger that had a token of its own asks for it again', async () => {
  const { home, token } = await runningSession();
  const { source } = await pullRequestOnGitHub(home);
  const own = await addTrigger(home, { token }, { ...source, token: 'its-own' });
  const without = await addTrigger(home, { token }, { ...source, token: undefined });
  const { other, steps } = await restoredElsewhere(await backUp(home));
  expect(steps.filter((step) => step.includes('--token-env'))).toEqual([expect.stringContaining(own)]);
  await pchat(other, ['trigger', 'resume', without]);
  expect((await other.run(['trigger', 'resume', own])).stderr).toContain(`${own} --token-env NAME`);
  await pchat(other, ['trigger', 'edit', own, '--token-env', 'AGAIN'], { env: { AGAIN: 'its-own' } });
  await pchat(other, ['trigger', 'resume', own]);
});

test('no secret is in a backup, a trigger asks for its own again, and a goal still sees tampering', async () => {
  const { home, project, token, setGoal } = await sessionIn(FAILING_PROJECT);
  project.write({ '.env': 'TOKEN=hidden-in-env' });
  await setGoal({ protect: ['test/**'] });
  const id = await addTrigger(home, { token });
  const { url } = await service();
  await home.post('/api/alerts', { service: 'webhook', url: `${url}/hidden-path`, secret: 'hidden-signing' });
  await home.post('/api/triggers/listener', { address: { host: '127.0.0.1', port: 0 } });
  writeIn(home.folder, 'brain/settings.json', '// hidden-comment\n{ "enabled": true, "port": 0 }');
  writeIn(home.folder, 'brain/api.key', 'hidden-key');
  writeIn(home.folder, 'playbooks/.env', 'hidden-beside');

  const file = await backUp(home);
  const held = unpacked(home, file);
  expect(Object.keys(held).filter((path) => path.includes('objects'))).toEqual([]);
  for (const secret of ['hidden-', SECRET, home.address.key])
    expect(JSON.stringify(held)).not.toContain(secret);
  await home.killHub();

  const { other, steps } = await restoredElsewhere(file);
  expect(steps.join()).toContain(`pchat trigger edit ${id} --secret-env NAME`);
  expect(await other.get('/api/triggers')).toMatchObject({ triggers: [{ id, paused: true }], listener: {} });
  expect((await other.get('/api/triggers')).listener.url).toBeUndefined();
  expect(await other.get('/api/brain')).toMatchObject({
    settings: { enabled: false, port: 0 },
    process: null,
  });
  expect((await deliver(other, id, { id: 1 })).status).toBeGreaterThanOrEqual(400);
  expect((await other.run(['trigger', 'resume', id])).stderr).toContain('--secret-env');
  await pchat(other, ['trigger', 'edit', id, '--secret-env', 'AGAIN'], { env: { AGAIN: SECRET } });
  await pchat(other, ['trigger', 'resume', id]);
  expect((await deliver(other, id, { id: 1 })).status).toBe(200);

  project.write({ 'test/sum.test.js': '' });
  await other.post('/api/session/pause', { token, paused: false });
  const agent = await other.connect();
  await agent.wait(token, 'Where was I?');
  void agent.wait(token, { prompt: 'All done', status: 'done' });
  const goal = async () => (await other.get('/api/goal', { token })).goal;
  await expect
    .poll(goal)
    .toMatchObject({ state: 'blocked', reason: expect.stringContaining('test/sum.test.js') });
  expect((await goal()).diff).toContain("-test('adds'");
});

test("a run that was in flight waits for the person, and then works in the new home's worktree", async () => {
  const home = await runningHome();
  const { turns, spec } = await standInAgent(home, ({ step }) => (step === 0 ? never() : 'STATUS: done'));
  const { token } = (await home.post('/api/runs', { ...spec, folder: repository(home), prompt: 'Tidy up' }))
    .run;
  await expect.poll(() => turns.length).toBe(1);
  await home.reply(token, 'And sweep');
  const file = await backUp(home);
  await killAndWait(home.hub, 'SIGTERM');

  const { other } = await restoredElsewhere(file);
  const waiting = await other.untilWaiting(token);
  expect([waiting.attention.kind, waiting.queued, turns.length]).toEqual(['question', 2, 1]);
  await other.reply(token, 'Go on');
  await expect
    .poll(() =>
      turns
        .map(({ prompt }) => prompt)
        .slice(1)
        .join(),
    )
    .toMatch(/Go on.*Tidy up.*And sweep/s);
  expect([turns[1].cwd, waiting.workspace]).toEqual([
    waiting.workspace,
    expect.stringContaining(other.folder),
  ]);
  await killAndWait(other.hub, 'SIGTERM');
});
