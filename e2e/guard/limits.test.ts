// The stated limits that no other test reaches. Each refusal must name its limit.
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { MIB } from '../../core/fuzz.testing.ts';
import { LIMITS } from '../../core/limits.ts';
import { serveBrain } from '../brain/brain.ts';
import { addTrigger, deliver, service } from '../triggers/support.ts';
import { ask, bearer } from './ask.ts';
import { hubInThisProcess, nameOf } from './router.ts';
import { SealedHome } from './sealed-home.ts';

const refusal = (status, limit) => ({ status, error: { message: expect.stringContaining(limit) } });

/** The answer to a body that is announced as one byte too long, and of which one byte is sent. */
const announced = (url, headers, limit) =>
  ask(url, {
    method: 'POST',
    headers: { ...headers, 'content-length': limit + 1 },
    body: ' ',
    isUnfinished: true,
  });

/** The answer to a body of no stated length, that passes the limit and never ends. */
const endless = (url, headers, limit) =>
  ask(url, { method: 'POST', headers, body: Buffer.alloc(limit + 1, ' '), isUnfinished: true });

describe('the hub', () => {
  const home = new SealedHome();
  let running;
  let token;
  const post = async (path, body) => {
    const { url, key } = running.hub;
    return ask(url + path, { method: 'POST', headers: bearer(key), body: JSON.stringify(body) });
  };
  const newSession = async () => (await home.post('/api/session/create', { title: 'A plan' })).session.token;
  /** Makes exactly `count` of something, all of which must be taken. */
  async function fill(count, make) {
    for (let made = 0; made < count; made += 50)
      await Promise.all(Array.from({ length: Math.min(50, count - made) }, (_, index) => make(made + index)));
  }

  beforeAll(async () => {
    running = await hubInThisProcess(home);
    token = await newSession();
  });
  afterAll(async () => {
    await running.stop();
    await home.dispose();
  });

  test('refuses too long a body on every route, before it is sent', async () => {
    const { url, key, api } = running.hub;
    const stated = { '/api/reply': 142, '/api/triggers/:id/events': 1 };
    for (const route of api.routes.filter(({ method }) => method === 'POST')) {
      const mebibytes = stated[route.path] ?? 8;
      const answer = await announced(url + route.path, bearer(key), mebibytes * MIB);
      expect(answer, nameOf(route)).toMatchObject(refusal(413, `${mebibytes} MiB`));
    }
  });

  test('refuses one of no stated length as soon as it passes the limit, on the outside listener too', async () => {
    const { url, key } = running.hub;
    const { listener } = await home.post('/api/triggers/listener', {
      address: { host: '127.0.0.1', port: 0 },
    });
    expect(await endless(`${url}/api/settings`, bearer(key), 8 * MIB)).toMatchObject(refusal(413, '8 MiB'));
    for (const send of [announced, endless])
      expect(await send(`${listener.url}/api/triggers/a/events`, {}, MIB)).toMatchObject(
        refusal(413, '1 MiB'),
      );
  });

  test('measures a compressed body by what it unpacks to', async () => {
    const request = {
      method: 'POST',
      headers: { 'content-encoding': 'gzip' },
      body: gzipSync(Buffer.alloc(9 * MIB)),
    };
    expect(await ask(`${running.hub.url}/api/continue`, request)).toMatchObject(refusal(413, '8 MiB'));
  });

  test('refuses a caller with no key before the body is sent', async () => {
    expect((await announced(`${running.hub.url}/api/settings`, {}, 1000)).status).toBe(401);
  });

  test('takes a text of exactly 1 MiB, and not a byte more, wherever one is given', async () => {
    const [full, over] = ['x'.repeat(LIMITS.textBytes), 'x'.repeat(LIMITS.textBytes + 1)];
    const { id } = await home.reply(token, full);
    expect(await post('/api/reply', { token, text: over })).toMatchObject(refusal(413, '1 MiB'));
    expect(await post('/api/queue/edit', { token, id, text: over })).toMatchObject(refusal(413, '1 MiB'));
    expect(await post('/api/wait/poll', { token, prompt: over, timeoutMs: 0 })).toMatchObject(
      refusal(413, '1 MiB'),
    );
    expect((await post('/api/wait/poll', { token, prompt: full, timeoutMs: 0 })).status).toBe(200);
  });

  test.each([
    ['/api/wait/poll', { wakeInMinutes: 10_081 }, '10080'],
    ['/api/goal', { text: 'x'.repeat(2001), verify: ['true'] }, '2000'],
    ['/api/goal', { text: 'x', verify: Array(21).fill('true') }, '20'],
    ['/api/runs/limit', { maxAtOnce: 65 }, '64'],
    ['/api/brain', { maxConcurrent: 65 }, '64'],
    ['/api/terminals/close', { name: 'x'.repeat(65) }, '64'],
  ])('names the bound of a field: %s %#', async (path, fields, limit) => {
    const body = /wait|goal/.test(path) ? { token, ...fields } : fields;
    expect(await post(path, body)).toMatchObject(refusal(400, limit));
  });

  test('takes a search of up to 200 characters', async () => {
    await home.get('/api/search', { query: 'x'.repeat(200) });
    await expect(home.get('/api/search', { query: 'x'.repeat(201) })).rejects.toThrow(/400.*200/);
  });

  test('keeps 100 places of a queue from events', async () => {
    const own = await newSession();
    const id = await addTrigger(home, { token: own });
    await fill(900, (index) => deliver(home, id, { id: index }));
    const { status, body } = await deliver(home, id, { id: 'one more' });
    expect({ status, ...body }).toMatchObject(refusal(429, '900'));
    await home.reply(own, 'There is room for me.');
    await home.post('/api/triggers/remove', { id });
  });

  test('takes 500 triggers', async () => {
    const trigger = { name: 'A', source: { type: 'timer', at: Date.now() + 86_400_000 }, target: { token } };
    await fill(495, () => home.post('/api/triggers', trigger));
    const answers = await Promise.all(Array.from({ length: 6 }, () => post('/api/triggers', trigger)));
    expect(answers.filter(({ status }) => status !== 200)).toMatchObject([refusal(429, '500')]);
  });

  test('takes 20 alert channels, even when more are asked for at once', async () => {
    const { url } = await service();
    const answers = await Promise.all(
      Array.from({ length: 21 }, () => post('/api/alerts', { service: 'ntfy', url })),
    );
    expect(answers.filter(({ status }) => status !== 200)).toMatchObject([refusal(429, '20')]);
  });

  test('takes 50 terminals, and bounds what is typed into one', async () => {
    const create = (index) =>
      post('/api/terminals/create', { name: `t${index}`, shell: 'sh', cwd: home.root });
    const answers = await Promise.all(Array.from({ length: 51 }, (_, index) => create(index)));
    expect(answers.filter(({ status }) => status !== 200)).toMatchObject([refusal(429, '50')]);
    const [{ name }] = (await home.get('/api/terminals')).terminals;
    // Comments, should one ever be run.
    const typed = (action, fields) => post(`/api/terminals/${action}`, { name, ...fields });
    expect(await typed('exec', { cmd: '#'.repeat(MIB + 1) })).toMatchObject(refusal(413, '1024 KiB'));
    expect(await typed('exec', { cmd: '#'.repeat(16 * 1024 + 1), nested: true })).toMatchObject(
      refusal(413, '16 KiB'),
    );
    expect(await typed('input', { data: '#'.repeat(64 * 1024 + 1) })).toMatchObject(refusal(413, '64 KiB'));
  });
});

test('the brain refuses a request over 10 MiB before it has all been sent', async () => {
  const home = new SealedHome();
  onTestFinished(() => home.dispose());
  const { url, apiKey } = await serveBrain(home);
  for (const send of [announced, endless])
    expect(await send(`${url}/chat/completions`, bearer(apiKey), 10 * MIB)).toMatchObject(
      refusal(413, '10 MiB'),
    );
});
