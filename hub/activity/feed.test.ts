import { expect, test } from 'vitest';
import { Loop } from '../sessions/loop.testing.ts';
import { ActivityFeed } from './feed.ts';

async function openFeed() {
  const { store, clock } = await Loop.start();
  const feed = new ActivityFeed({ store, clock, key: 'the-key-of-the-hub', env: { DB: 'granted-value' } });
  async function shown(token) {
    await store.saved();
    const { activity, saying } = await feed.read(token);
    return { entries: activity.map(({ kind, text }) => `${kind}: ${text}`), saying };
  }
  return { feed, shown };
}

test('any session has a feed, in which streamed text becomes one entry at the next tool call', async () => {
  const { feed, shown } = await openFeed();
  for (const text of ['Let me ', 'look.']) feed.record('ct_1', { type: 'text', text });
  expect(await shown('ct_1')).toEqual({ entries: [], saying: 'Let me look.' });
  feed.record('ct_1', { type: 'tool-start', name: 'Bash', detail: 'npm test' });
  feed.record('ct_1', { type: 'tool-end', name: 'Bash', failed: true });
  expect([await shown('ct_1'), await shown('ct_2')]).toEqual([
    { entries: ['text: Let me look.', 'tool: Bash npm test', 'failed-tool: Bash'], saying: '' },
    { entries: [], saying: '' },
  ]);
});

test('the key and a granted value are masked, also when they arrive in pieces', async () => {
  const { feed, shown } = await openFeed();
  for (const text of ['Use granted', '-value here']) feed.record('ct_1', { type: 'text', text }, ['DB']);
  feed.record('ct_1', { type: 'tool-start', name: 'Bash', detail: 'echo the-key-of-the-hub' }, ['DB']);
  expect((await shown('ct_1')).entries).toEqual([
    expect.stringMatching(/^text: Use (?!granted).+ here$/),
    expect.stringMatching(/^tool: Bash echo (?!the-key)/),
  ]);
});
