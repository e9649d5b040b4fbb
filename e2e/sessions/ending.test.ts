import { expect, test } from 'vitest';
import { runningSession } from '../support/fixtures.ts';

const WARNING = '2 queued messages will never reach the agent.';

test.each([
  [
    'pchat end',
    async (home, token) => (await home.run(['end', token])).stdout,
    expect.stringContaining(WARNING),
  ],
  [
    'the stop phrase in pchat reply',
    async (home, token) => (await home.run(['reply', token, 'End persistent chat.'])).stdout,
    expect.stringContaining(WARNING),
  ],
  [
    'the route',
    (home, token) => home.post('/api/session/end', { token }),
    expect.objectContaining({ undelivered: 2 }),
  ],
  [
    'the stop phrase over HTTP',
    (home, token) => home.reply(token, '结束持久对话'),
    expect.objectContaining({ ended: true, undelivered: 2 }),
  ],
])('ending by %s says that the queued messages will never arrive', async (_, end, expected) => {
  const { home, token } = await runningSession();
  for (const text of ['One.', 'Two.']) await home.reply(token, text);
  expect(await end(home, token)).toEqual(expected);
  expect((await home.messages(token)).find(({ note }) => note === 'ended').text).toContain(WARNING);
});

test('with an empty queue, ending warns of nothing', async () => {
  const { home, token } = await runningSession();
  expect((await home.run(['end', token])).stdout).toBe('Ended A chat.\n');
});
