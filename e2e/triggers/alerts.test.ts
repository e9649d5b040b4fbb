import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { withClock } from '../retention/fixture/packing.ts';
import { runningHome, runningSession } from '../support/fixtures.ts';
import { killAndWait } from '../support/home.ts';
import { hmac, SECRET, service } from './support.ts';

test('a question, done, blocked and OFF each go out once, in each service’s form, with no token', async () => {
  const { home, agent, token } = await runningSession();
  const { url, requests } = await service(() => ({ body: { code: 0 } }));
  for (const name of ['ntfy', 'slack', 'feishu', 'webhook']) {
    await home.post('/api/alerts', { service: name, url: `${url}/${name}`, afterMs: 0, secret: SECRET });
  }
  await home.post('/api/alerts', { service: 'webhook', url: `${url}/patient`, afterMs: 600_000 });
  const sentTo = (name) => requests.filter((each) => each.url.startsWith(`/${name}`));

  for (const [index, status] of ['question', 'done', 'blocked'].entries()) {
    const waiting = agent.wait(token, { status, prompt: `好了 <!channel> <at user_id="all"></at> ${token}` });
    await expect.poll(() => requests.length).toBe(4 * (index + 1));
    await home.reply(token, 'Go on');
    await waiting;
  }
  await killAndWait(agent.child);
  await expect.poll(() => requests.length).toBe(16);

  expect(sentTo('webhook').map(({ body }) => JSON.parse(body).kind)).toEqual([
    'question',
    'done',
    'blocked',
    'off',
  ]);
  const [[ntfy], [slack], [feishu], [webhook]] = ['ntfy', 'slack', 'feishu', 'webhook'].map(sentTo);
  expect(ntfy).toMatchObject({
    url: '/ntfy?title=Question%3A+A+chat',
    body: expect.stringContaining('好了'),
  });
  expect(JSON.parse(slack.body).text).toContain('&lt;!channel&gt;');
  const { timestamp, sign, content } = JSON.parse(feishu.body);
  expect(sign).toBe(createHmac('sha256', `${timestamp}\n${SECRET}`).digest('base64'));
  expect(content.text).not.toContain('<at');
  expect(webhook.headers['x-hub-signature-256']).toBe(`sha256=${hmac(webhook.body)}`);
  expect(JSON.stringify(requests)).not.toContain(token);
});

test('a channel that refuses says why, and its address is never shown', async () => {
  const home = await runningHome();
  const { url } = await service(() => ({ body: { code: 19021, msg: 'sign match fail' } }));
  const { id } = JSON.parse(
    (await home.run(['alert', 'add', 'feishu', `${url}/private-path`, '--json'])).stdout,
  );
  expect(await home.run(['alert', 'test', id])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('sign match fail'),
  });
  const { stdout } = await home.run(['alert', '--json']);
  expect([stdout.includes('sign match fail'), stdout.includes('private-path')]).toEqual([true, false]);
});

test('an alert holds the first 500 characters of a long question', async () => {
  const { home, agent, token } = await runningSession();
  const { url, requests } = await service();
  await home.post('/api/alerts', { service: 'ntfy', url, afterMs: 0 });
  const waiting = agent.wait(token, { status: 'question', prompt: `${'问'.repeat(500)}and the rest` });
  await expect.poll(() => requests.map(({ body }) => body)).toEqual(['问'.repeat(500)]);
  await home.reply(token, 'Go on');
  await waiting;
});

test('a channel that was added while the clock was a year ahead still alerts', async () => {
  const home = await runningHome({ env: withClock('now() + 365 * 86_400_000') });
  const { url, requests } = await service();
  await home.post('/api/alerts', { service: 'ntfy', url, afterMs: 0 });
  await home.killHub();
  await home.startHub({ NODE_OPTIONS: '' });
  const { token } = (await home.post('/api/session/create', { title: 'A chat' })).session;
  await home.post('/api/wait/poll', { token, status: 'question', prompt: 'Which?', timeoutMs: 1 });
  await expect.poll(() => requests.map(({ body }) => body)).toEqual(['Which?']);
});
