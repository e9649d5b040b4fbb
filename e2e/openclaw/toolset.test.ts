import { expect, onTestFinished, test, vi } from 'vitest';
import { openClawToolset } from '../../addons/openclaw/mcp/toolset.ts';
import { emptyHome } from '../support/fixtures.ts';
import { NOTES_PLUGIN, stubGateway, writeFiles } from './samples.ts';

const said = (text) => [200, { ok: true, result: { content: [{ type: 'text', text }] } }];

async function connected({ answer = () => said('done'), config = '', files = {}, env = {} } = {}) {
  const gateway = await stubGateway(answer);
  const home = emptyHome(env);
  const text = `// mine\n{ gateway: { port: ${gateway.port}, auth: { token: 'sesame' } }, ${config} }`;
  writeFiles(home.root, { '.openclaw/openclaw.json': text, ...NOTES_PLUGIN, ...files });
  const agent = await home.connect({ args: ['--toolset', 'openclaw'] });
  const names = (await agent.request('tools/list')).tools.map(({ name }) => name);
  return { gateway, home, agent, names };
}

test('finds tools and guides in files, old and new, and invokes none to do so', async () => {
  const { gateway, agent, names } = await connected({
    config: `plugins: { installs: { wiki: { installPath: '~/wiki' } }, entries: { off: { enabled: false } } },
      tools: { deny: ['*_wipe'] }`,
    files: {
      'wiki/openclaw.plugin.json': { id: 'wiki', skills: ['skills'] },
      'wiki/skills/team-wiki/SKILL.md':
        '\uFEFF---\r\ndescription: Wiki: pages and spaces\r\n---\r\nOpen a page.',
      '.openclaw/npm/projects/a/node_modules/@x/cal/openclaw.plugin.json': {
        id: 'cal',
        contracts: { tools: ['agenda'] },
      },
      '.openclaw/skills/lint/SKILL.md': '---\ndescription: Lints code\nglobs: *.ts\n---\nRun it.',
      '.openclaw/extensions/off/openclaw.plugin.json': { id: 'off', contracts: { tools: ['hidden'] } },
      '.openclaw/extensions/torn/openclaw.plugin.json': '{"id": ',
    },
  });

  expect(names).toEqual([
    'openclaw_discover',
    'openclaw_skill',
    'openclaw_invoke',
    'team_wiki',
    'note_book',
    'agenda',
  ]);
  expect(agent.info.instructions).toContain('- note_book: Reads and adds notes. (action: add, list)');
  expect(agent.info.instructions).toContain('- team_wiki: Wiki: pages and spaces');
  expect(agent.info.instructions).not.toContain('200 words');
  expect((await agent.call('openclaw_discover')).text).toMatch(
    /- lint: Lints code.*torn.openclaw\.plugin\.json cannot be read: line 1/s,
  );
  const guide = await agent.call('openclaw_skill', { tool: 'note_book, nonesuch' });
  expect(guide.text).toMatch(/# Notes.*200 words.*\[nonesuch\]\nUnknown/s);
  expect(guide.isError).toBeUndefined();
  expect((await agent.call('openclaw_skill', { tool: 'nonesuch' })).isError).toBe(true);
  expect(gateway.calls).toEqual([]);
});

test('reads the files again after a minute', async () => {
  const home = emptyHome();
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const toolset = await openClawToolset({ env: { ...home.env, OPENCLAW_HOME: home.root } });
  const listing = async () => (await toolset.call({ name: 'openclaw_discover' })).content[0].text;
  writeFiles(home.root, NOTES_PLUGIN);

  vi.advanceTimersByTime(59_000);
  expect(await listing()).not.toContain('note_book');
  vi.advanceTimersByTime(1000);
  expect(await listing()).toContain('note_book');
});

test('calls a tool with the token and its arguments, and refuses arguments that do not parse', async () => {
  const { gateway, agent } = await connected({
    answer: ({ tool }) =>
      tool === 'note_book' ? said('added') : [200, { ok: true, result: { details: { n: 2 } } }],
  });

  expect((await agent.call('note_book', { action: 'add', args_json: '{"text":"牛奶"}' })).text).toBe('added');
  expect((await agent.call('openclaw_invoke', { tool: 'sessions_list', args: { limit: 2 } })).text).toBe(
    '{"n":2}',
  );
  expect(await agent.call('note_book', { args_json: '{text' })).toMatchObject({
    isError: true,
    text: expect.stringContaining('args_json must be a JSON object'),
  });
  expect(gateway.calls).toEqual([
    { tool: 'note_book', args: { action: 'add', text: '牛奶' }, authorization: 'Bearer sesame' },
    { tool: 'sessions_list', args: { limit: 2 }, authorization: 'Bearer sesame' },
  ]);
});

test('takes the token from an included file and a variable in .env', async () => {
  const gateway = await stubGateway(() => said('done'));
  const { agent } = await connected({
    files: {
      '.openclaw/openclaw.json': `{ gateway: { $include: './gateway.json5' } }`,
      '.openclaw/gateway.json5': `{ port: ${gateway.port}, auth: { token: '\${MY_TOKEN}' } }`,
      '.openclaw/.env': '\uFEFFMY_TOKEN="from-env"\r\n',
    },
  });
  await agent.call('note_book');
  expect(gateway.calls[0].authorization).toBe('Bearer from-env');
});

test('never repeats a call that may have run', async () => {
  const { gateway, agent } = await connected({
    env: { OPENCLAW_TOOL_TIMEOUT_MS: '2000' },
    answer({ tool }, response) {
      if (tool === 'reset') response.destroy();
      if (tool === 'proxied') return [503, 'upstream went away'];
      if (tool === 'throws') return [500, { ok: false, error: { type: 'tool_error', message: 'it broke' } }];
    },
  });

  const causes = { hangs: '2000 ms', reset: 'ECONNRESET', throws: 'it broke', proxied: 'went away' };
  for (const [tool, cause] of Object.entries(causes)) {
    const { isError, text } = await agent.call('openclaw_invoke', { tool });
    expect(isError).toBe(true);
    expect(text).toMatch(new RegExp(`${cause}.*may have run`, 's'));
  }
  expect(gateway.calls.map(({ tool }) => tool)).toEqual(Object.keys(causes));
});

test('tries twice more when the Gateway turns a call away, and says so when it is down', async () => {
  const { gateway, home, agent } = await connected({
    answer: () => [503, { error: { type: 'unavailable', message: 'starting up' } }],
  });
  expect((await agent.call('note_book')).text).toContain('starting up');
  expect(gateway.calls).toHaveLength(3);

  gateway.close();
  const hasty = await home.connect({
    args: ['--toolset', 'openclaw'],
    env: { OPENCLAW_TOOL_RETRY_COUNT: '0' },
  });
  expect((await hasty.call('note_book')).text).toMatch(/^\[GATEWAY_UNREACHABLE\].*ECONNREFUSED/);
});

test('starts on a damaged config, and names the line', async () => {
  const { agent } = await connected({ files: { '.openclaw/openclaw.json': '{\n  gateway: {{\n}' } });
  expect(await agent.call('openclaw_discover')).toMatchObject({
    isError: true,
    text: expect.stringContaining('line 2'),
  });
});
