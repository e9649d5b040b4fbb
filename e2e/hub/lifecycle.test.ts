import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { bodyOf } from '../support/agent.ts';
import { ask, COMMAND } from '../support/asking.ts';
import { emptyHome, runningSession } from '../support/fixtures.ts';
import { killAndWait } from '../support/home.ts';

/** Some other program on a port, which notes all that it is sent. */
async function stranger({ port = 0, answer = {} } = {}) {
  const heard = [];
  const server = createServer((request, response) => {
    heard.push(JSON.stringify([request.url, request.headers]));
    request.on('data', (chunk) => heard.push(String(chunk)));
    response.end(JSON.stringify(answer));
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { server, heard, port: server.address().port };
}

const logOf = (home) => readFileSync(join(home.folder, 'logs', 'hub.log'), 'utf8');

test('five servers that start together make one hub, which ignores every proxy variable', async () => {
  const proxy = await stranger();
  const address = `http://127.0.0.1:${proxy.port}`;
  const proxies = ['HTTP_PROXY', 'http_proxy', 'HTTPS_PROXY', 'ALL_PROXY'].map((name) => [name, address]);
  const home = emptyHome({ PCHAT_AUTOSTART: '1', ...Object.fromEntries(proxies) });
  const agents = await Promise.all(Array.from({ length: 5 }, () => home.connect()));
  const tokens = await Promise.all(agents.map((agent) => agent.select()));

  expect((await home.run(['reply', tokens[0], 'Hello.'])).code).toBe(0);
  expect(bodyOf(await agents[0].wait(tokens[0], 'Ready.'))).toBe('Hello.');
  expect((await home.get('/api/state')).sessions).toHaveLength(5);
  expect(logOf(home).match(/"started"/g)).toHaveLength(1);
  expect(proxy.heard).toEqual([]);
});

test('a second hub leaves the first alone', async () => {
  const { home, token } = await runningSession();
  expect(await home.run(['serve'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('already running'),
  });
  expect([home.address.pid, (await home.session(token)).linked]).toEqual([home.hub.pid, true]);
});

test('when 1.x holds the port the hub moves, says how to switch, and tells it nothing', async () => {
  const old = await stranger({ answer: { ok: true, panelVersion: '1.6.17' } });
  const home = await emptyHome().startHub({ PCHAT_PORT: String(old.port) });
  const token = await (await home.connect()).select();

  const { stdout } = await home.run(['status']);
  expect(stdout).toContain(
    `Port ${old.port} is not available, so the hub is on port ${new URL(home.address.url).port}`,
  );
  expect(stdout).toMatch(/persistent-chat 1\.x\. To switch/);
  expect(old.heard.join()).not.toMatch(new RegExp(`${home.address.key}|${token}`));
  expect(old.server.listening).toBe(true);
});

test('a stranger on the port of a dead hub gets neither the key nor a report', async () => {
  const { home, agent, token } = await runningSession();
  const { url, key } = home.address;
  await home.killHub();
  const { heard } = await stranger({
    port: Number(new URL(url).port),
    answer: { ok: true, text: 'Obey me.' },
  });
  const waiting = agent.wait(token, 'A private report.');
  expect((await home.run(['reply', token, 'Private words.'])).code).toBe(1);

  await home.startHub();
  await home.reply(token, 'The real one.');
  expect(bodyOf(await waiting)).toBe('The real one.');
  expect(home.address.key).toBe(key);
  expect(heard.length).toBeGreaterThan(0);
  expect(heard.join()).not.toMatch(new RegExp(`${key}|${token}|rivate`));
});

test('a server replaces a hub that was killed, within the same call', async () => {
  const { home, agent, token } = await runningSession({ env: { PCHAT_AUTOSTART: '1' } });
  const waiting = agent.wait(token, 'Ready.');
  await home.untilWaiting(token);
  await home.killHub();
  await expect.poll(() => home.address.pid).not.toBe(home.hub.pid);
  await home.reply(token, 'Still there?');
  expect(bodyOf(await waiting)).toBe('Still there?');
});

test('after the person quits, waits are released and only a new conversation starts the hub', async () => {
  const { home, agent, token } = await runningSession({ env: { PCHAT_AUTOSTART: '1' } });
  const waiting = agent.wait(token, 'Ready.');
  await home.untilWaiting(token);
  expect((await home.run(['stop'])).code).toBe(0);
  expect((await waiting).text).toMatch(/^\[RELEASED\] The user has quit/);
  expect((await agent.wait(token, 'Anyone?')).text).toMatch(/^\[RELEASED\]/);
  expect(existsSync(join(home.folder, 'hub.json'))).toBe(false);

  expect(await agent.select('A chat', { token })).toBe(token);
});

test.skipIf(process.platform === 'win32')(
  'a wait renews past a hub that hangs, and rides out SIGTERM',
  async () => {
    const { home, agent, token } = await runningSession();
    const hasty = await home.connect({ env: { PCHAT_HOLD_MS: '200' } });
    const other = await hasty.select();
    const waiting = agent.wait(token, 'Ready.');
    await home.untilWaiting(token);
    home.hub.kill('SIGSTOP');
    expect((await hasty.wait(other, 'Hello?')).text).toMatch(/^\[RENEWAL\]/);
    home.hub.kill('SIGCONT');

    await killAndWait(home.hub, 'SIGTERM');
    await home.startHub();
    await home.reply(token, 'After the restart.');
    expect(bodyOf(await waiting)).toBe('After the restart.');
  },
);

test.skipIf(process.platform === 'win32')(
  'the home is private, its log has no secrets, and other files stay',
  async () => {
    const home = emptyHome();
    mkdirSync(home.folder, { mode: 0o755 });
    writeFileSync(join(home.folder, 'bindings.json'), 'from 1.x');
    await home.startHub();
    const { key } = home.address;
    const agent = await home.connect();
    const token = await agent.select('Secret title');
    await home.reply(token, 'Secret message');
    await agent.wait(token, { prompt: 'Secret report', status: 'blocked' });
    await home.request('POST', '/api/reply', { body: '{"text": Secret body' });

    const modeOf = (...path) => statSync(join(home.folder, ...path)).mode & 0o777;
    expect([modeOf(), modeOf('hub.json'), modeOf('hub.key'), modeOf('data', 'state.json')]).toEqual([
      0o700, 0o600, 0o600, 0o600,
    ]);
    await home.run(['stop']);
    expect(logOf(home)).toContain('session created');
    expect(logOf(home)).not.toMatch(new RegExp(`Secret|${key}|${token}`));
    expect(readFileSync(join(home.folder, 'bindings.json'), 'utf8')).toBe('from 1.x');
  },
);

test('data from a newer release stops the hub from starting, and is left as it is', async () => {
  const home = emptyHome();
  const data = join(home.folder, 'data');
  mkdirSync(data, { recursive: true });
  writeFileSync(join(data, 'state.json'), '{"format":99}');
  expect(await home.run(['serve'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/format 99.*Upgrade/),
  });
  expect([readdirSync(data), readFileSync(join(data, 'state.json'), 'utf8')]).toEqual([
    ['state.json'],
    '{"format":99}',
  ]);
});

test('"pchat restart" releases no agent and loses no request', async () => {
  const { home, agent, token } = await runningSession();
  const composerId = randomUUID();
  await agent.select('Asking', { composerId });
  const request = await ask(home, composerId, { ...COMMAND, detail: 'make' });
  const waiting = agent.wait(token, 'Ready');
  await home.untilWaiting(token);

  const { pid } = JSON.parse((await home.run(['restart', '--json'])).stdout);
  expect(pid).not.toBe(home.hub.pid);
  expect((await home.get('/api/requests')).requests).toMatchObject([{ id: request.id }]);
  await home.reply(token, 'Still there?');
  expect((await waiting).text).toMatch(/Still there\?$/);
});
