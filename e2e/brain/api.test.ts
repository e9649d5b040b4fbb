import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clientOf, piecesOf, play } from './brain.ts';
import { runningBrain } from './fixtures.ts';

const USAGE = {
  prompt_tokens: 93,
  completion_tokens: 5,
  total_tokens: 98,
  prompt_tokens_details: { cached_tokens: 70 },
};

test('streams text as it arrives, once, and ends with the real usage', async () => {
  const brain = await runningBrain();
  const messages = [
    { role: 'user', content: play({ think: 'hm' }, { say: '你好' }, { until: 'go' }, { say: ', you' }) },
  ];
  const stream = brain.openai.chat.completions.stream({
    model: 'swift',
    messages,
    stream_options: { include_usage: true },
  });
  const pieces = [];
  stream.on('content', (piece) => {
    pieces.push(piece);
    brain.flip('go');
  });

  expect(await stream.finalChatCompletion()).toMatchObject({
    model: 'swift',
    choices: [
      {
        message: { role: 'assistant', content: '你好, you', reasoning_content: 'hm' },
        finish_reason: 'stop',
      },
    ],
    usage: USAGE,
  });
  expect(pieces).toEqual(['你好', ', you']);
  expect(brain.runs()[0].args).toEqual(expect.arrayContaining(['--model', 'swift']));
});

test('answers whole, lists the models it found, and logs tool calls but no text', async () => {
  const brain = await runningBrain();
  const answer = await brain.create(play({ tool: 'read' }, { say: 'marmalade' }));

  expect(answer).toMatchObject({
    object: 'chat.completion',
    choices: [{ message: { content: 'marmalade' } }],
    usage: USAGE,
  });
  expect((await brain.openai.models.list()).data.map(({ id }) => id)).toEqual([
    'auto',
    'swift',
    'deep-thinking',
  ]);
  expect(await brain.health()).toMatchObject({
    status: 'ok',
    cursor: true,
    scriptHash: expect.stringMatching(/^[0-9a-f]{12}$/),
  });
  const { stdout } = await brain.home.run(['brain', 'log', '-n', '2']);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { event: 'tool:done', name: 'read', id: 'call-7', durationMs: expect.any(Number) },
    { event: 'done', outcome: 'ok' },
  ]);
  expect((await brain.home.run(['brain', 'log'])).stdout).not.toContain('marmalade');
});

test.each([
  ['content', '> 💭 one\n> two\n\n---\n\nYes'],
  ['off', 'Yes'],
])('forwardThinking=%s', async (forwardThinking, content) => {
  const brain = await runningBrain({ settings: { forwardThinking } });
  const { choices } = await brain.create(play({ think: 'one\n' }, { think: 'two' }, { say: 'Yes' }));
  expect(choices[0].message).toEqual({ role: 'assistant', refusal: null, content });
});

test('without instantResult an answer that comes whole is paced', async () => {
  const brain = await runningBrain({ settings: { instantResult: false } });
  const long = '😀 words '.repeat(15);

  const pieces = await piecesOf(brain.stream(play({ say: long })));
  expect(pieces.join('')).toBe(long);
  expect(pieces).toHaveLength(12);
});

test('the agent gets few variables, and skips its approvals only when told to', async () => {
  const env = { CURSOR_PROXY_API_KEY: 'secret', CURSOR_API_KEY: 'own', GITHUB_TOKEN: 'no', DB: 'yes' };
  const brain = await runningBrain({ env, settings: { passEnv: ['DB'] } });
  await brain.ask('hi');
  expect((await brain.home.run(['brain', 'config', 'skipapprovals=ON'])).stdout).toContain(
    'skipApprovals=true',
  );
  await brain.ask('hi');

  const [careful, free] = brain.runs();
  expect(Object.keys(careful.env).filter((name) => name in env)).toEqual(['CURSOR_API_KEY', 'DB']);
  expect(careful.args).not.toContain('--force');
  expect(free.args).toContain('--force');
});

test('by default the agent writes nothing, in its workspace or beside it', async () => {
  const brain = await runningBrain();
  await brain.ask(play({ write: 'inside' }, { write: '../beside' }, { say: 'Tried.' }));
  const [{ cwd }] = brain.runs();
  expect(['inside', '../beside'].filter((path) => existsSync(join(cwd, path)))).toEqual([]);
});

test('refuses a wrong key, a foreign page and a bad request, in the shape that OpenAI uses', async () => {
  const brain = await runningBrain({ settings: { allowedOrigins: ['https://mine.example'] } });
  const send = async (method, headers, body) => {
    const options = {
      method,
      agent: false,
      headers: { authorization: `Bearer ${brain.apiKey}`, ...headers },
    };
    const [response] = await once(request(`${brain.url}/chat/completions`, options).end(body), 'response');
    response.destroy();
    return [response.statusCode, response.headers['access-control-allow-origin']];
  };

  const stranger = clientOf(brain.url, 'wrong');
  await expect(stranger.ask('hi')).rejects.toMatchObject({ status: 401, type: 'authentication_error' });
  await expect(stranger.health()).rejects.toThrow('pchat brain key');
  expect(await send('OPTIONS', { origin: 'https://mine.example', authorization: '' })).toEqual([
    204,
    'https://mine.example',
  ]);
  expect(await send('OPTIONS', { origin: 'https://other.example' })).toEqual([403, undefined]);
  expect(await send('POST', { origin: 'https://other.example' }, '{}')).toEqual([403, undefined]);
  expect(await send('POST', { host: 'other.example' }, '{}')).toEqual([403, undefined]);
  expect(await send('POST', {}, '{"messages":')).toEqual([400, undefined]);
  await expect(brain.ask([{ role: 'system', content: 'x' }])).rejects.toMatchObject({
    status: 400,
    code: 'no_user_message',
  });
  await expect(brain.ask('x'.repeat(10 * 1024 * 1024))).rejects.toMatchObject({
    status: 413,
    message: expect.stringContaining('10 MiB'),
  });
  expect(brain.runs()).toEqual([]);
  await expect(brain.ask('hi', { model: 'nonesuch' })).rejects.toMatchObject({
    status: 404,
    code: 'model_not_found',
  });
  expect(await brain.ask('x'.repeat(9 * 1024 * 1024))).toBe('ok');
});
