import { expect, test } from 'vitest';
import { emptyHome, runningHome } from '../support/fixtures.ts';
import { commit, repository } from '../triggers/git.ts';

const OTHER_HOST = `--import=data:text/javascript,import%20os%20from'os';os.hostname=()=>'elsewhere'`;

test("an agent on the hub's own machine completes a goal through PCHAT_URL", async () => {
  const home = await runningHome();
  const { url, key } = home.address;
  const agent = await emptyHome({ PCHAT_URL: url, PCHAT_KEY: key }).connect();
  const token = await agent.select('Nearby', { workspace: repository(home) });
  await home.post('/api/goal', { token, text: 'Pass', verify: ['true'] });
  await agent.wait(token, 'Ready.');
  agent.wait(token, { prompt: 'Finished.', status: 'done' }).catch(() => {});
  await expect.poll(async () => (await home.get('/api/goal', { token })).goal.state).toBe('completed');
});

test("an agent on another machine is never judged by the hub's own folder of the same name", async () => {
  const home = await runningHome();
  const workspace = repository(home);
  commit(workspace, 'requirements.md', '- [ ] a\n');
  const goal = { text: 'Pass', verify: ['true'] };
  const planned = (await home.post('/api/session/create', { title: 'A plan', workspace })).session.token;
  await home.post('/api/goal', { token: planned, ...goal });

  const { url, key } = home.address;
  const agent = await emptyHome({ PCHAT_URL: url, PCHAT_KEY: key, NODE_OPTIONS: OTHER_HOST }).connect();
  await agent.wait(planned, 'Ready.');
  agent.wait(planned, { prompt: 'Finished.', status: 'done' }).catch(() => {});
  await expect
    .poll(async () => (await home.session(planned)).attention)
    .toMatchObject({ kind: 'blocked', reason: expect.stringContaining('cannot see its files') });

  const token = await agent.select('Afar', { workspace });
  for (const [path, fields] of [
    ['/api/goal', goal],
    ['/api/checklist', { path: 'requirements.md' }],
  ]) {
    const { body } = await home.request('POST', path, { body: { token, ...fields } });
    expect(body.error?.code).toBe('remote_workspace');
  }
  agent.wait(token, { prompt: 'Finished, with no goal.', status: 'done' }).catch(() => {});
  await expect.poll(async () => (await home.session(token)).attention?.kind).toBe('done');
});
