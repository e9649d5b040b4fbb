import { expect, test } from 'vitest';
import { needsOf } from '../../core/session/needs.ts';
import { setPaused } from '../../core/session/person.ts';
import { Loop } from '../sessions/loop.testing.ts';
import { interruptsCapability } from './interrupts.ts';

const conversationId = 'a18846fc-a0a8-42a2-8eee-4119b3b7d352';

async function chatIn(client) {
  const loop = await Loop.start();
  const hub = { ...loop, api: { serve() {} }, log: { error() {} } };
  const { service } = await interruptsCapability.start(hub, { requests: { list: () => [] } });
  const token = await loop.select({}, { conversationId, client });
  const hook = (kind, fields) => loop.sessions.hooks.handle({ kind, client, conversationId, ...fields });
  const isRefused = (fields) => 'interrupt' in hook('before-tool', fields);
  return { loop, token, hook, isRefused, ...service };
}

test('Interrupt says how soon the agent stops, and falls back to hooks when its client is out of reach', async () => {
  const { loop, token, hook, interrupt, register } = await chatIn('codex');
  expect(await interrupt(token)).toBe('next-wait');
  hook('start');
  register(() => Promise.reject(new Error('out of reach')));
  expect(await interrupt(token)).toBe('next-tool');
  register(() => true);
  expect(await interrupt(token)).toBe('now');
  await loop.next(token, 'Stopped.');
  expect([await interrupt(token), loop.view(token).paused]).toEqual(['idle', true]);
});

test('a message sent straight after Interrupt does not spare the turn, and frees the next one', async () => {
  const { loop, token, isRefused, interrupt } = await chatIn('claude');
  await interrupt(token);
  await loop.reply(token, 'Do it the other way');
  expect([isRefused({ subagent: true }), loop.view(token).dialogueState]).toEqual([true, 'WORKING']);
  expect([isRefused(), loop.view(token).offReason]).toEqual([true, 'stopped']);
  expect(isRefused()).toBe(false);
});

test('an agent that can only be refused is refused until Resume, and its stop calls nobody', async () => {
  const { loop, token, hook, isRefused, interrupt } = await chatIn('cursor');
  await interrupt(token);
  expect([isRefused(), isRefused(), loop.view(token).dialogueState]).toEqual([true, true, 'WORKING']);
  hook('stop', { outcome: 'completed' });
  expect([loop.view(token).offReason, needsOf(loop.view(token))]).toEqual(['stopped', []]);
  await loop.act(token, (tx) => setPaused(tx, false));
  expect(isRefused()).toBe(false);
});

test("the note after Interrupt names no client, and a turn that the hub replaces is nobody's stop", async () => {
  const { loop, token, hook, interrupt } = await chatIn('codex');
  const stops = async () =>
    (await loop.history(token)).flatMap(({ note, text }) => (note === 'off' ? text : []));
  await loop.sessions.hooks.replaceTurn(conversationId, async () => hook('stop', { outcome: 'aborted' }));
  expect([loop.view(token).paused, await stops()]).toEqual([false, []]);
  await interrupt(token);
  hook('stop', { outcome: 'aborted' });
  expect(await stops()).toEqual(['You stopped the agent.']);
});
