import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bodyOf } from '../support/agent.ts';
import { emptyHome, runningHome, runningSession } from '../support/fixtures.ts';
import { png } from '../support/images.ts';

const attach = (bytes) => ({ mimeType: 'image/png', data: bytes.toString('base64') });

test('the tools are listed with no hub, in few bytes, and declare the loop', async () => {
  const agent = await emptyHome().connect();
  const listed = await agent.request('tools/list');
  const wait = listed.tools.find(({ name }) => name === 'wait_for_user_input');

  expect(listed.tools).toHaveLength(8);
  expect(Buffer.byteLength(JSON.stringify(listed) + agent.info.instructions)).toBeLessThanOrEqual(6000);
  expect(listed.tools.filter(({ outputSchema }) => outputSchema)).toEqual([]);
  expect(Object.keys(wait.inputSchema.properties)).toEqual(
    expect.arrayContaining(['pchat-token', 'renewalOnly', 'renewal']),
  );
  expect(agent.info.instructions).toMatch(/only when the user or a project rule asks/);
  await expect(agent.request('server/discover', {})).rejects.toMatchObject({ code: -32601 });
});

test('the checks pass for a good session, and name the fix for a bad one', async () => {
  const home = await runningHome();
  const agent = await home.connect();
  const token = await agent.select('Checked', { workspace: home.makeFolder('project') });
  const check = async (tool, given = token) => (await agent.call(tool, { 'pchat-token': given })).text;

  expect(await check('verify_mcp_status')).toMatch(/^\[MCP_LINK\] PASS/);
  expect(await check('verify_karuo_ai_gate')).toMatch(/^\[GATE\] PASS/);
  expect(await check('verify_binding')).toMatch(/^\[BINDING\] OK/);
  expect(await check('verify_mcp_status', 'ct_00000000')).toMatch(/^\[MCP_LINK\] FAIL\n\[TOKEN_UNKNOWN\]/);

  await agent.select('Checked', { token, workspace: join(home.root, 'missing') });
  expect(await check('verify_karuo_ai_gate')).toMatch(/^\[GATE\] FAIL\n.*missing.*select_conversation/);
  await home.killHub();
  expect(await check('verify_mcp_status')).toMatch(/^\[MCP_LINK\] FAIL.*pchat open/);
});

test('pasted text arrives unchanged: inline when short, and as a file with its start when long', async () => {
  const { home, agent, token } = await runningSession();
  const line = '<b onclick="x()">"引号" \'a\' C:\\new\\\\ 🙂 $(id) `x`\r\n\t';
  const [short, long] = [line.repeat(100), line.repeat(1000)];
  await home.reply(token, short);
  await home.reply(token, long);

  expect(bodyOf(await agent.wait(token, 'a'))).toBe(short);
  const result = await agent.wait(token, 'b');
  expect(Buffer.byteLength(result.text)).toBeLessThanOrEqual(30_000);
  expect(bodyOf(result).slice(0, 10_000)).toBe(long.slice(0, 10_000));
  expect(readFileSync(/are in: (.+)/.exec(result.text)[1], 'utf8')).toBe(long);
  expect((await home.messages(token)).at(-1).text).toBe(long);
});

test('images come as plain blocks; one too large or corrupt comes by path and never costs the text', async () => {
  const { home, agent, token } = await runningSession();
  const images = [png(40, 30), png(1200, 9000), png(40, 30).subarray(0, 50), Buffer.from('no image')];
  await home.reply(token, 'See these.', { images: images.map(attach) });

  const { text, ...result } = await agent.wait(token, 'Ready.');
  expect(result).toEqual({
    content: [
      { type: 'text', text },
      { type: 'image', ...attach(images[0]) },
    ],
  });
  expect(bodyOf({ text })).toBe('See these.');
  expect([...text.matchAll(/^Image.*?: (.+)$/gm)].map(([, path]) => readFileSync(path))).toEqual(images);
});

test('a server on another machine saves long texts on its own disk', async () => {
  const home = await runningHome();
  const { url, key } = home.address;
  const remote = emptyHome({ PCHAT_URL: url, PCHAT_KEY: key });
  const agent = await remote.connect();
  const token = await agent.select();
  await home.reply(token, 'x'.repeat(50_000));

  const path = /are in: (.+)/.exec((await agent.wait(token, 'Ready.')).text)[1];
  expect(path.startsWith(remote.folder)).toBe(true);
  expect(readFileSync(path, 'utf8')).toHaveLength(50_000);
});

test('a held wait sends progress when it has a token, and is answered in the language of its server', async () => {
  const { home, agent, token } = await runningSession({ env: { PCHAT_LANG: 'zh' } });
  const waiting = agent.call(
    'ask_user_question',
    { token, question: '用哪个？', options: ['甲', '乙'] },
    { progressToken: 0 },
  );
  await expect.poll(() => agent.notifications[0]?.params).toEqual({ progressToken: 0, progress: 1 });
  expect((await home.session(token)).attention).toMatchObject({ kind: 'question', options: ['甲', '乙'] });
  await home.reply(token, '乙');
  expect((await waiting).text).toMatch(/用户在面板里.*\n回复的问题："用哪个？"\n\n乙$/);
});

test('bad arguments get an error that names them, and record nothing', async () => {
  const { home, agent, token } = await runningSession();
  for (const [args, cause] of [
    [{ prompt: 'x', status: 'perhaps' }, /status/],
    [{ prompt: 'x'.repeat(2 ** 20 + 1) }, /1 MiB/],
    [{ prompt: 'x', 'pchat-token': token.slice(0, 8) }, /^\[TOKEN_UNKNOWN\]/],
  ]) {
    expect(await agent.wait(token, args)).toMatchObject({
      isError: true,
      text: expect.stringMatching(cause),
    });
  }
  expect(await home.messages(token)).toEqual([]);
});
