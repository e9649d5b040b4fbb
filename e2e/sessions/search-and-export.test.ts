import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runningHome, runningSession } from '../support/fixtures.ts';

/** Numbered reports and replies, read back from the history file after a restart. */
async function longSession(rounds) {
  const { home, agent, token } = await runningSession();
  for (let round = 0; round < rounds; round += 1) {
    await home.reply(token, `reply ${round}.`);
    await agent.wait(token, `report ${round}.`);
  }
  await home.restartHub();
  return { home, token };
}

describe('search', () => {
  test('wants every word, in any case, literally, also deep in a long queued text', async () => {
    const { home, token } = await runningSession();
    await home.reply(token, `${'filler '.repeat(10_000)}修复结算页 a.*b (Cart)`, { id: 'long' });
    await home.reply(token, 'axxb cart', { id: 'short' });
    const found = async (query) => (await home.get('/api/search', { query })).hits;

    expect(await found('A.*B (cart')).toMatchObject([{ token, id: 'long' }]);
    expect((await found('结算'))[0].snippet).toMatch(/^….{0,20}修复结算页/);
    expect(await found('结算 axxb')).toEqual([]);
    for (const query of ['%20', 'x'.repeat(201)]) {
      expect((await home.request('GET', `/api/search?query=${query}`)).status).toBe(400);
    }
  });

  test('gives the newest 50 over all sessions, each with a page that holds it', async () => {
    const { home, token } = await longSession(60);
    const other = (await home.post('/api/session/create', { title: 'Other' })).session.token;
    await home.reply(other, 'the last report');
    const { hits, hasMore } = await home.get('/api/search', { query: 'report' });
    expect([hits.length, hasMore]).toEqual([50, true]);
    expect([hits[0], hits[1], hits[49]].map(({ snippet }) => snippet)).toEqual([
      'the last report',
      'report 59.',
      'report 11.',
    ]);
    const page = await home.messages(token, { before: hits[49].before, limit: 30 });
    expect(page.map(({ id }) => id)).toContain(hits[49].id);

    await home.post('/api/session/archive', { tokens: [other] });
    expect((await home.get('/api/search', { query: 'last' })).hits).toEqual([]);
  });
});

describe('pchat export', () => {
  test('writes every message once and in order, over more than one page', async () => {
    const { home, token } = await longSession(260);
    expect((await home.run(['export', token, '-o', 'chat.JSON'])).code).toBe(0);
    const { session, messages } = JSON.parse(readFileSync(join(home.root, 'chat.JSON'), 'utf8'));
    expect(session).toMatchObject({ title: 'A chat' });
    const texts = messages.filter(({ source }) => source !== 'system').map(({ text }) => text);
    expect(texts).toEqual(
      Array.from({ length: 260 }, (_, round) => [`report ${round}.`, `reply ${round}.`]).flat(),
    );
  });

  test('keeps each text whole, and inside its own message', async () => {
    const { home, agent, token } = await runningSession();
    const pasted = `\`\`\`\n<b>${'x'.repeat(40_000)}`;
    await home.post('/api/session/rename', { token, title: '<i>a*b' });
    await home.reply(token, pasted);
    await agent.wait(token, { prompt: 'Done\n## You', nextStep: 'Ship it' });
    const { stdout } = await home.run(['export', token]);
    expect(stdout).toMatch(/^# \\<i\\>a\\\*b\n/);
    expect(stdout).toContain('> Done\n> ## You\n\n▶ Ship it');
    expect(stdout).toContain(`\n\`\`\`\`text\n${pasted}\n\`\`\`\`\n`);
  });

  test('names what is wrong, and leaves the output file alone', async () => {
    const { home, token } = await runningSession();
    writeFileSync(join(home.root, 'kept.md'), 'kept');
    const unknown = await home.run(['export', token.slice(0, -1), '-o', 'kept.md']);
    expect(unknown).toMatchObject({ code: 1, stderr: expect.stringContaining('No chat has this token') });
    expect(readFileSync(join(home.root, 'kept.md'), 'utf8')).toBe('kept');
    expect((await home.run(['export', token, '--format', 'pdf'])).code).toBe(2);
    expect(await home.run(['export', token, '-o', 'no/such.md'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no/such.md'),
    });
  });
});

test.each(['md', 'json'])(
  'no token and no key is in a %s export, its name, or what it quotes',
  async (format) => {
    const { home, agent, token } = await runningSession();
    const other = (await home.post('/api/session/create', { title: 'Another' })).session.token;
    const { url, key } = home.address;
    await home.post('/api/session/rename', { token, title: `About ${token}` });
    await home.reply(token, `${'x'.repeat(40_000)}${other} ${key} product_20240101`);
    await agent.wait(token, {
      prompt: `I am\n${token.toUpperCase()}`,
      nextStep: token,
    });
    const answer = await fetch(`${url}/api/session/export?token=${token}&format=${format}`, {
      headers: { authorization: `Bearer ${key}` },
    });
    const exported = (answer.headers.get('content-disposition') + (await answer.text())).toLowerCase();
    expect([token.slice(3), other.slice(3), key].filter((secret) => exported.includes(secret))).toEqual([]);
    expect(exported).toContain('xct_… [redacted] product_20240101');
  },
);

test('the folder listing has folders only, and takes a path as people paste it', async () => {
  const home = await runningHome();
  const code = home.makeFolder('code');
  for (const name of ['app10', 'app2/.git', '.hidden']) mkdirSync(join(code, name), { recursive: true });
  writeFileSync(join(code, 'notes.txt'), '');
  symlinkSync(join(code, 'app10'), join(code, 'linked'), 'junction');
  symlinkSync(join(code, 'gone'), join(code, 'dangling'), 'junction');

  for (const path of [code, ` "${code}/" `, '~/code']) {
    const { parent, folders } = await home.get('/api/folders', { path });
    expect(parent).toBe(home.root);
    expect(folders.map(({ name, isRepository }) => [name, isRepository])).toEqual([
      ['app2', true],
      ['app10', false],
      ['linked', false],
    ]);
  }
  expect((await home.request('GET', '/api/folders?path=code')).status).toBe(400);
  expect((await home.request('GET', '/api/folders?path=~/missing')).status).toBe(404);
  expect((await home.request('GET', '/api/folders', { key: false })).status).toBe(401);
});
