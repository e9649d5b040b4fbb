import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bodyOf } from '../support/agent.ts';
import { emptyHome, runningSession } from '../support/fixtures.ts';
import { killAndWait } from '../support/home.ts';

test('with no display, open starts a hub and prints a link, and the terminal runs the whole loop', async () => {
  const home = emptyHome();
  const json = async (...args) => JSON.parse((await home.run([...args, '--json'])).stdout);
  expect(await json('open')).toEqual({
    ok: true,
    url: expect.stringContaining(`${home.address.url}/#ticket=`),
  });
  await home.run(['config', 'sessionautocontinue=off']);
  const agent = await home.connect();
  const token = await agent.select('Over \u001b[31mSSH');

  await home.run(['reply', token, '-'], { input: 'Two\nlines 中文\n' });
  expect(bodyOf(await agent.wait(token, 'a'))).toBe('Two\nlines 中文\n');
  expect(await json('config', token, 'continueMode=Optimize', 'maxRounds=7')).toMatchObject({
    config: { continueMode: 'optimize', maxRounds: 7, sessionAutoContinue: false },
  });
  expect(await json('continue', token)).toEqual({ ok: true, queued: true });
  expect((await agent.wait(token, 'b')).text).toContain('Optimize 1/4');

  await killAndWait(agent.child);
  await home.until(token, ({ badge }) => badge === 'off');
  expect((await home.run(['status'])).stdout).toMatch(
    new RegExp(`${token}  off       Over \\[31mSSH .*Optimize\\)`),
  );
  await home.run(['pause']);
  expect((await json('repair')).repaired).toEqual([]);
  expect((await home.run(['repair', token])).stdout).toContain(`Continue persistent chat ${token}`);
  expect((await json('end', token)).session.status).toBe('ended');
  expect([await json('stop'), await json('stop')].map(({ stopped }) => stopped)).toEqual([true, false]);
});

test('a custom mode is chosen by its name, and a wrong name changes nothing', async () => {
  const { home, agent, token } = await runningSession({ settings: { autoContinueDelayMs: 0 } });
  writeFileSync(join(home.makeFolder('pchat-home/modes'), 'tdd.md'), '## Red\nWrite a failing test.');
  const config = (...words) => home.run(['config', token, 'sessionAutoContinue=on', ...words]);

  expect(await config('customMode=bdd')).toMatchObject({ code: 2, stderr: expect.stringContaining('"bdd"') });
  expect(await config('customMode=tdd', 'continueMode=turbo')).toMatchObject({ code: 2 });
  expect(await home.session(token)).toMatchObject({ sessionAutoContinue: false });
  expect((await config('custommode=TDD')).stdout).toContain('customMode=tdd');
  expect(bodyOf(await agent.wait(token, 'Ready'))).toBe('Write a failing test.');
  expect((await config('continueMode=turbo')).stdout).not.toContain('customMode');
});

test('wrong usage exits with 2 and a failure with 1, each naming its cause', async () => {
  const { home, token } = await runningSession();
  const cases = [
    [['nonsense'], 2, /unknown command/],
    [['reply', token], 2, /missing required argument/],
    [['mcp', '--toolset', 'nonsense'], 2, /chat/],
    [['config', token, 'continueMode=turbo', 'maxRounds=-1'], 2, /maxRounds/],
    [['config', 'colour=red'], 2, /colour/],
    [['reply', 'ct_00000000', 'Hello.'], 1, /No chat has this token/],
    [['reply', token, 'Hello.', '--image', 'missing.png'], 1, /missing\.png/],
  ];
  for (const [args, code, cause] of cases) {
    expect(await home.run(args), args.join(' ')).toMatchObject({
      code,
      stderr: expect.stringMatching(cause),
    });
  }
  expect(await home.session(token)).toMatchObject({ continueMode: 'standard', queued: 0 });
  await home.killHub();
  const forwarded = { PCHAT_URL: home.address.url, PCHAT_KEY: home.address.key };
  expect((await home.run(['status'], { env: forwarded })).stderr).toContain('Check the SSH forward');
  expect(await home.run(['status'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('pchat open'),
  });
});

test('every command loads, and explains itself', async () => {
  const home = emptyHome();
  const { stdout } = await home.run(['--help']);
  const names = stdout
    .split('Commands:')[1]
    .match(/(?<=^ {2})\w+/gm)
    .filter((name) => name !== 'help');
  expect(names).toEqual(expect.arrayContaining(['serve', 'open', 'stop', 'status', 'mcp', 'reply', 'demo']));
  for (const name of names) {
    expect(await home.run([name, '--help'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`pchat ${name}`),
    });
  }
});

test.skipIf(process.platform === 'win32')(
  'the demo runs labelled agents in a home of its own, and removes it',
  async () => {
    const own = emptyHome();
    const demo = own.spawn(['demo', '--json'], { env: { TMPDIR: own.root } });
    const scratch = Object.assign(emptyHome(), { folder: JSON.parse(await once(demo.stdout, 'data')).home });
    const sessions = async () => (await scratch.get('/api/state')).sessions;
    await expect.poll(async () => (await sessions())[2]?.badge).toBe('question');
    const { token } = (await sessions())[2];

    await scratch.reply(token, 'Good evening');
    await expect
      .poll(async () => (await scratch.messages(token)).at(-1).text)
      .toContain('You said: Good evening');
    expect((await sessions()).every(({ title }) => title.startsWith('[Scripted]'))).toBe(true);
    await killAndWait(demo, 'SIGINT');
    expect([demo.exitCode, existsSync(scratch.folder), existsSync(own.folder)]).toEqual([0, false, false]);
  },
);

test('a person is answered in their language, also with the hub stopped, and a script never is', async () => {
  const home = emptyHome({ PCHAT_LANG: '', LANG: 'en_US.UTF-8' });
  const printed = async (args, env) => {
    const { stdout, stderr } = await home.run(args, { env });
    return stdout + stderr;
  };
  expect(await printed(['status'], { LANG: 'zh_CN.UTF-8' })).toContain('Hub 没有在运行');
  await home.startHub();
  await home.post('/api/settings', { language: 'zh', sessionAutoContinue: false });
  const token = await (await home.connect()).select('订单');

  expect(await printed(['status'])).toMatch(new RegExp(`今日自动续跑 0 轮.*\n${token}  保活      订单`));
  expect(await printed(['open'])).toContain(`面板：${home.address.url}/#ticket=`);
  expect(await printed(['serve'])).toContain('已有 Hub 在运行');
  expect(await printed(['reply', 'ct_00000000', '你好'])).toContain('没有对话使用这个 token');
  const timer = ['--in', '1h', '--at', '2099-01-01T09:00', '--prompt', '看一看', '--session', token];
  const added = await printed(['trigger', 'add', '巡检', ...timer]);
  const [id] = /tr_\w+/.exec(added);
  const commands = [
    `trigger test ${id}`,
    'run list',
    `goal ${token}`,
    'alert',
    'brain status',
    'openclaw status',
  ];
  const said = [added, ...(await Promise.all(commands.map((each) => printed(each.split(' ')))))];
  const isEnglish = (line) =>
    !/\p{Script=Han}/u.test(line) || /[a-z] [a-z]+ [a-z]/.test(line.replace(/“.*?”/g, ''));
  expect(said.flatMap((text) => text.trim().split('\n')).filter(isEnglish)).toEqual([]);
  expect(await printed(['stop'])).toBe('Hub 已停止。\n');
  expect(await printed(['install', 'emacs'])).toContain('没有名为“emacs”的客户端');
  expect(await printed(['stop'], { PCHAT_LANG: 'en' })).toBe('The hub is not running.\n');
  expect(JSON.parse((await home.run(['status', '--json'])).stdout).error).toEqual({
    code: 'hub_unreachable',
    message: 'The hub is not running. Start it with "pchat open".',
  });
});

test('help and wrong usage are explained in Chinese', async () => {
  const home = emptyHome({ PCHAT_LANG: 'zh' });
  expect((await home.run([])).stderr).toMatch(/^用法：.*install +接入 Agent 客户端/s);
  expect((await home.run(['term'])).stderr).toMatch(/^用法：.*示例：/s);
  expect((await home.run(['end'])).stderr).toBe('pchat: 缺少参数 <token>。\n加上 --help 可查看用法。\n');
  for (const name of ['install', 'serve']) {
    const lines = (await home.run([name, '--help'])).stdout.split('\n').filter(Boolean);
    expect(
      lines.filter((line) => !/\p{Script=Han}/u.test(line)),
      name,
    ).toEqual([]);
  }
});

test("a value that the hub refuses is named as it was typed, in the person's language", async () => {
  const home = emptyHome();
  await home.startHub();
  const complaint = async (...words) => (await home.run(words)).stderr.trim();
  expect(await complaint('config', 'offAfterMs=5')).toBe(
    'pchat: offAfterMs must be at least 1 second (1000 ms).',
  );
  const timer = ['trigger', 'add', 'Tick', '--session', 'ct_00000000', '--prompt', 'Go', '--every', '0.5s'];
  expect(await complaint(...timer)).toBe('pchat: --every must be at least 1 second (1000 ms).');
  home.env.PCHAT_LANG = 'zh';
  expect(await complaint(...timer)).toBe('pchat: “--every”至少为 1秒钟 (1000 ms)。');
  expect(await complaint('alert', 'add', 'ntfy', 'my-topic')).toBe(
    'pchat: “<url>”必须是 http:// 或 https:// 地址。',
  );
  expect(await complaint('alert', 'remove', 'gone')).toBe('pchat: 这个渠道已不存在。');
});
