import { existsSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runningHome } from '../support/fixtures.ts';
import { png } from '../support/images.ts';
import { repository, write } from '../triggers/git.ts';
import { pullRequestOnGitHub } from '../triggers/github.ts';
import { addTrigger, never, SECRET, standInAgent } from '../triggers/support.ts';
import { age, deliverTo, end, filesWith, listed, plan, sweep, withTables } from './support.ts';

const pchatDelete = (home, ...args) => home.run(['delete', ...args]);

async function fullSession(home, word) {
  const workspace = home.makeFolder(word);
  write(workspace, `${word}.txt`, word);
  const token = await plan(home, `About ${word}`, { workspace });
  const images = [{ mimeType: 'image/png', data: png(2, 2).toString('base64') }];
  await deliverTo(home, token, `${word} `.repeat(6000), { id: `${word}-1`, images });
  await home.post('/api/goal', { token, text: `Find the ${word}`, verify: ['true'], protect: ['*.txt'] });
  return token;
}

test('deleting by age leaves no trace of old sessions in any file, and spares the others', async () => {
  const home = await runningHome();
  const [retired, ended] = [await fullSession(home, 'walrus'), await fullSession(home, 'narwhal')];
  const [young, live] = [await fullSession(home, 'puffin'), await plan(home, 'Live')];
  await Promise.all([end(home, ended), end(home, young)]);
  await withTables(home, ({ sessions }) =>
    Object.assign(sessions[0][1], { archived: true, dialogueState: 'OFF' }),
  );
  await age(home, { [retired]: 40, [ended]: 10, [live]: 40 });
  await sweep(home);
  const traces = () => filesWith(home, 'walrus', 'narwhal', retired, ended);
  expect(traces().join()).toMatch(/attachments.*history.retired.*state\.json.*snapshots/);
  const spared = await home.messages(young);

  expect((await pchatDelete(home, '--older-than', '7', '--dry-run')).stdout).toBe(
    `Would delete 2 chats.\n  ${retired}  About walrus\n  ${ended}  About narwhal\n`,
  );
  expect(await pchatDelete(home, '--older-than', '7')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--yes'),
  });
  expect(await listed(home)).toContain('About narwhal');
  expect((await pchatDelete(home, '--older-than', '7', '--yes')).stdout).toContain('Deleted 2 chats');
  expect(traces()).toEqual([]);
  await home.restartHub();
  expect([await listed(home), await home.messages(young)]).toEqual([['About puffin', 'Live'], spared]);
  expect((await home.request('GET', `/api/link/status?token=${retired}`)).status).toBe(404);
});

test('an attachments folder that is a link loses our files, and keeps those of others', async () => {
  const home = await runningHome();
  const token = await fullSession(home, 'walrus');
  const [folder, elsewhere] = [join(home.folder, 'attachments', token), join(home.root, 'elsewhere')];
  renameSync(folder, elsewhere);
  symlinkSync(elsewhere, folder, 'junction');
  write(elsewhere, 'mine.png', 'x');
  await end(home, token);
  await home.post('/api/session/delete', { tokens: [token] });
  expect(readdirSync(elsewhere)).toEqual(['mine.png']);
});

test('a live session, an unknown token or a misspelt field stops the whole request', async () => {
  const home = await runningHome();
  const [ended, live] = [await plan(home, 'Ended'), await plan(home, 'Live')];
  await end(home, ended);
  const refusal = async (body) =>
    (await home.request('POST', '/api/session/delete', { body })).body.error?.code;
  expect([
    await refusal({ tokens: [ended, live] }),
    await refusal({ tokens: [ended, '../data'] }),
    await refusal({ tokens: [ended], dryrun: true }),
    await refusal({}),
  ]).toEqual(['session_live', 'token_unknown', 'invalid_input', 'invalid_input']);
  expect(await listed(home)).toEqual(['Ended', 'Live']);

  const { spec, turns } = await standInAgent(home, never);
  const { run } = await home.post('/api/runs', {
    ...spec,
    folder: repository(home),
    prompt: 'Count the walruses',
  });
  await expect.poll(() => turns.length).toBe(1);
  expect(await refusal({ tokens: [run.token] })).toBe('session_live');
  await end(home, run.token);
  await expect.poll(() => refusal({ tokens: [run.token] })).toBeUndefined();
  expect([filesWith(home, 'walrus', run.token), (await home.get('/api/runs')).runs]).toEqual([[], []]);
});

test("a shepherd's session is deleted only once the shepherd is gone", async () => {
  const home = await runningHome();
  const [github, { spec }] = [await pullRequestOnGitHub(home), await standInAgent(home, never)];
  const shepherd = { ...spec, folder: github.folder, verify: ['true'] };
  const id = await addTrigger(home, { shepherd }, { ...github.source, via: 'webhook', secret: SECRET });
  const [{ token }] = (await home.get('/api/triggers')).triggers;
  const refusal = async () =>
    (await home.request('POST', '/api/session/delete', { body: { tokens: [token] } })).body.error?.code;
  await end(home, token);
  await expect.poll(refusal).toBe('shepherded');
  await home.post('/api/triggers/remove', { id });
  expect([await refusal(), await listed(home)]).toEqual([undefined, []]);
});

test('a deletion that a crash cut short is finished at the next start', async () => {
  const home = await runningHome();
  const token = await fullSession(home, 'walrus');
  await withTables(home, ({ goals }) => {
    const [[, { id }]] = goals;
    // The journal as it stands between the deletion's one write and the removal of its files.
    const patches = [
      [['deletions', token], { token, snapshot: id }],
      [['sessions', token]],
      [['goals', token]],
    ];
    const removed = [token, `timeline-${token}`].map((log) => [log, Date.now() + 1000]);
    const line = { patches, history: [], removed };
    write(home.folder, 'data/journal-99.jsonl', `{"format":1}\n${JSON.stringify(line)}\n`);
    write(home.folder, 'data/.state.json.0badf00d.tmp', 'half a state file about a walrus');
    expect(existsSync(join(home.folder, 'snapshots', id))).toBe(true);
  });
  expect(filesWith(home, 'walrus', token)).toEqual([]);
});
