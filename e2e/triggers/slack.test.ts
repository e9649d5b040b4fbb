import { once } from 'node:events';
import { expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { runningSession } from '../support/fixtures.ts';
import { addTrigger, outcomes, queuedEvents, service } from './support.ts';

/** A session, and a stand-in for Slack that sends `greeting` on each connection. */
async function scene(greeting = [{ type: 'hello' }]) {
  const { home, token } = await runningSession();
  const slack = await service(({ headers }) => ({
    body:
      headers.authorization === 'Bearer xapp-for-tests'
        ? { ok: true, url: slack.url.replace('http', 'ws') }
        : { ok: false, error: 'invalid_auth' },
  }));
  const sockets = new WebSocketServer({ server: slack.server });
  sockets.on('connection', (socket) => {
    for (const message of greeting) socket.send(JSON.stringify(message));
  });
  const source = { type: 'slack', channel: 'C1', token: 'xapp-for-tests', apiUrl: slack.url };
  return {
    ...{ home, token, slack, sockets },
    add: (change, fields) => addTrigger(home, { token }, { ...source, ...change }, fields),
    problem: async () => (await home.get('/api/triggers')).triggers[0].problem ?? '',
    async say(event) {
      await expect.poll(() => sockets.clients.size).toBe(1);
      const [socket] = sockets.clients;
      const payload = { event: { type: 'message', channel: 'C1', user: 'U1', text: 'Hi', ...event } };
      socket.send(JSON.stringify({ type: 'events_api', envelope_id: event.ts, payload }));
      expect(JSON.parse((await once(socket, 'message'))[0]).envelope_id).toBe(event.ts);
    },
  };
}

test('triggers share one connection, take only people’s messages in their place, and reconnect', async () => {
  const { home, slack, sockets, add, say } = await scene();
  const [channel, thread] = [await add(), await add({ thread: '1.1' })];
  await say({ ts: '1.1' });
  await say({ ts: '1.1', type: 'app_mention' });
  await say({ ts: '1.2', channel: 'C2' });
  await say({ ts: '1.3', bot_id: 'B1' });
  expect(slack.requests).toHaveLength(1);
  const reconnected = once(sockets, 'connection');
  for (const socket of sockets.clients) socket.send('{"type":"disconnect","reason":"refresh_requested"}');
  await reconnected;
  await say({ ts: '1.4', thread_ts: '1.1' });

  expect(await outcomes(home, channel)).toEqual(['queued', 'duplicate', 'own', 'queued']);
  expect(await outcomes(home, thread)).toEqual(['queued']);
  for (const id of [channel, thread]) await home.post('/api/triggers/edit', { id, paused: true });
  await expect.poll(() => sockets.clients.size).toBe(0);
});

test('filters and the agent get a message as it was typed', async () => {
  const { home, token, add, say } = await scene();
  await add({}, { match: { pattern: '^bug:', keywords: ['<div>'] } });
  await say({ ts: '1.1', text: 'bug: &lt;div&gt; shows &amp;lt;' });
  expect(await queuedEvents(home, token)).toMatchObject([
    { text: expect.stringMatching(/U1: bug: <div> shows &lt;$/) },
  ]);
});

test('a refused token is named, and so is a Slack that hangs up at once', async () => {
  const { home, add, problem } = await scene([
    { type: 'hello' },
    { type: 'disconnect', reason: 'link_disabled' },
  ]);
  const id = await add({ token: 'xapp-revoked' });
  await expect.poll(problem).toContain('invalid_auth');
  await home.run(['trigger', 'edit', id, '--token-env', 'TOKEN'], { env: { TOKEN: 'xapp-for-tests' } });
  await expect.poll(problem).toContain('keeps closing');
});
