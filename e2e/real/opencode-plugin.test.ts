import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { installedAgent, SELECT, tokenIn } from './rig/installed.ts';
import { testWith } from './rig/needs.ts';
import { playedModel } from './rig/played-model.ts';
import { openTerminal } from './rig/terminal.ts';

const bash = (command) => ({ builtIn: 'bash', args: { command, description: 'Run it' } });
const wait = (args = {}) => ({ call: 'wait_for_user_input', args: { prompt: 'Ready.', ...args } });

/** An npm registry that is out of order. Left to itself, npm would ask it three times in 70 s. */
async function brokenRegistry() {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(503).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, asked };
}

/** OpenCode's terminal UI, set to ask about everything, in a chat that has just got its session. */
async function openChat() {
  const model = playedModel();
  const { home, agent } = await installedAgent('opencode', model.script);
  const permission = { '*': 'ask', task: 'allow', read: 'allow', bash: { '*': 'ask', 'echo *': 'allow' } };
  writeFileSync(join(agent.project, 'opencode.json'), JSON.stringify({ permission }));
  const registry = await brokenRegistry();
  const terminal = await openTerminal(['opencode', '--prompt', 'Start.'], {
    cwd: agent.project,
    env: { ...agent.env, PCHAT_AUTOSTART: '0', npm_config_registry: registry.url },
  });
  await model.says(SELECT);
  expect(registry.asked).toHaveLength(1);
  const token = tokenIn((await model.hears()).toolResult);

  const requests = async () => (await home.get('/api/requests')).requests;
  return {
    ...{ home, agent, model, terminal, token, requests },
    becomes: (state) => expect.poll(() => home.session(token)).toMatchObject(state),
    async request() {
      await expect.poll(requests).toHaveLength(1);
      return (await requests())[0];
    },
    async type(words) {
      await terminal.press(words);
      await terminal.shows(words);
      await terminal.press('Enter');
    },
    async pressEscape() {
      await terminal.press('Escape');
      await terminal.shows('again to interrupt');
      await terminal.press('Escape');
    },
  };
}

async function isCalledBackAndSteered({ home, agent, model, token, becomes }) {
  await becomes({ client: 'opencode', hooksActive: true, workspace: agent.project, wakeable: true });
  await home.reply(token, '排队的消息');
  await model.says({ say: 'I forgot to wait.' });
  expect((await model.hears()).heard).toContain(`call wait_for_user_input with pchat-token ${token}`);
  // With no token, as after a compaction.
  await model.says(wait());
  expect((await model.hears()).toolResult).toMatch(/^\[USER_MESSAGE\].*排队的消息/s);

  await home.reply(token, 'Change course', { steer: true });
  await model.says(bash('echo hello'));
  expect((await model.hears()).toolResult).toMatch(/hello.*A message from the user is waiting/s);
  await model.says({ ...wait({ prompt: 'Said hello.' }), usage: { input: 0, output: 0 } });
  expect((await model.hears()).toolResult).toContain('Change course');
}

async function paysForItsSubagent({ home, agent, model, token, becomes, request }) {
  const task = { description: 'Look', prompt: 'Look around.', subagent_type: 'general' };
  await model.says({ builtIn: 'task', args: task });
  await model.says({ ...wait({ 'pchat-token': token }), usage: { input: 7000, cached: 900 } });
  expect((await model.hears()).toolResult).toMatch(/^\[RELEASED\]/);
  await model.says({ ...bash('ls'), usage: { input: 0, output: 0 } });
  const asked = await request();
  expect(asked).toMatchObject({ token, subagent: true, detail: 'ls' });
  await home.post('/api/requests/answer', { id: asked.id, decision: 'allow' });
  await model.says({ say: 'Looked.' });
  await model.says({ builtIn: 'read', args: { filePath: join(agent.project, 'missing.txt') } });
  await becomes({ spent: { tokens: 7010 + 2 * 110 } });
  await expect
    .poll(async () => (await home.get('/api/session/activity', { token })).activity)
    .toMatchObject([
      { tool: 'bash', summary: 'echo hello', state: 'ok' },
      { tool: 'task', summary: 'Look', state: 'ok' },
      { tool: 'bash', summary: 'ls', state: 'ok' },
      { tool: 'read', state: 'failed' },
    ]);
}

async function countsCompactions({ model, becomes }) {
  await model.says({ ...bash('echo long'), usage: { cached: 2_000_000 } });
  await becomes({ compactions: 1 });
}

async function asksInBothPlaces({ home, agent, model, terminal, request, requests }) {
  const note = join(agent.project, 'note.txt');
  await model.says({ builtIn: 'write', args: { filePath: note, content: 'A note.\n' } });
  const edit = await request();
  expect(edit).toMatchObject({ tool: 'write', format: 'diff', detail: expect.stringContaining('+A note.') });
  await terminal.shows('Allow once');
  await terminal.press('Enter');
  await expect.poll(requests).toEqual([]);
  const late = await home.request('POST', '/api/requests/answer', {
    body: { id: edit.id, decision: 'deny' },
  });
  expect(late.status).toBe(409);
  await model.hears();
  expect(readFileSync(note, 'utf8')).toBe('A note.\n');

  await model.says(bash('touch one'));
  const command = await request();
  expect(command).toMatchObject({ format: 'command', detail: 'touch one', always: 'bash: touch *' });
  await home.post('/api/requests/answer', { id: command.id, decision: 'always' });
  await model.says(bash('touch two'));
  await model.hears();
  expect(existsSync(join(agent.project, 'two'))).toBe(true);
}

async function stopsForThePerson({
  home,
  agent,
  model,
  terminal,
  token,
  becomes,
  request,
  type,
  pressEscape,
}) {
  const stopped = { paused: true, offReason: 'stopped' };
  await model.says(wait({ prompt: 'Touched.' }));
  await home.untilWaiting(token);
  await pressEscape();
  await becomes(stopped);
  await type('Typed in the terminal');
  await becomes({ paused: false, dialogueState: 'WORKING' });

  await model.says(bash('rm one'));
  await request();
  await terminal.shows('Allow once');
  await terminal.press('Escape');
  await becomes(stopped);

  async function wakeWith(words) {
    await home.reply(token, words);
    await model.says(wait({ prompt: `Before "${words}".` }));
    expect((await model.hears()).toolResult).toContain(words);
  }
  await wakeWith('Go on');
  await model.says(bash('touch started && echo $(tail -f started)'));
  await home.post('/api/requests/answer', { id: (await request()).id, decision: 'allow' });
  await expect.poll(() => existsSync(join(agent.project, 'started'))).toBe(true);
  expect(await home.post('/api/session/interrupt', { token })).toMatchObject({ stops: 'now' });
  await becomes(stopped);

  await wakeWith('Once more');
  await model.says({ fail: 429, headers: { 'retry-after': '7200' } });
  await becomes({ failure: { kind: 'limit' } });
  expect(await home.post('/api/session/interrupt', { token })).toMatchObject({ stops: 'now' });
  await becomes(stopped);
  expect((await home.session(token)).resumesAt).toBeFalsy();

  const mine = (await home.messages(token, { limit: 200 })).filter(({ source }) => source === 'user');
  expect(mine.slice(2).map(({ text }) => text)).toEqual(['Typed in the terminal', 'Go on', 'Once more']);
}

async function doesWithoutTheHub({ home, agent, model, terminal, becomes, type }) {
  await home.killHub();
  await type('With no hub');
  await model.says(bash('mkdir alone'));
  await terminal.shows('Allow once');
  await terminal.press('Enter');
  await model.hears();
  expect(existsSync(join(agent.project, 'alone'))).toBe(true);

  await home.startHub();
  await model.says(wait({ prompt: 'Back.' }));
  await becomes({ pendingWait: true });
  await terminal.press('C-c');
  await becomes({ offReason: 'client-left', waking: 'closed' });
}

testWith(['opencode', 'tmux'], "OpenCode's plugin does all that other clients' hooks do", async () => {
  const chat = await openChat();
  await isCalledBackAndSteered(chat);
  await paysForItsSubagent(chat);
  await countsCompactions(chat);
  await asksInBothPlaces(chat);
  await stopsForThePerson(chat);
  await doesWithoutTheHub(chat);
});
