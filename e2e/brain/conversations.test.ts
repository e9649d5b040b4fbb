import { expect, test } from 'vitest';
import { killAndWait } from '../support/home.ts';
import { piecesOf, play } from './brain.ts';
import { runningBrain } from './fixtures.ts';

const chat = (session_id) => ({ session_id });
const LATER = [
  { role: 'system', content: 'Be a pirate.' },
  { role: 'user', content: 'My parrot is Polly.' },
  { role: 'assistant', content: 'Arr.' },
  { role: 'user', content: 'What is her name?' },
];

test('a chat resumes in its own folder after kill -9, and is told only what is new', async () => {
  const first = await runningBrain();
  await first.ask(LATER.slice(0, 2), chat('a'));
  await killAndWait(first.server);
  const second = await runningBrain({
    home: first.home,
    settings: { workspace: first.home.makeFolder('elsewhere') },
  });
  await second.ask(LATER, {}, { headers: { 'X-Session-Id': 'a' } });
  await second.ask(LATER, chat('b'));
  await second.ask(LATER.slice(0, 2), chat('a'));

  const [opened, resumed, other, reset] = second.runs();
  expect(resumed).toMatchObject({ resume: opened.session_id, cwd: opened.cwd });
  expect(resumed.prompt).toContain('What is her name?');
  expect(resumed.prompt).not.toMatch(/pirate|Polly/);
  expect(other.resume).toBeUndefined();
  expect(other.cwd).toMatch(/elsewhere$/);
  expect(other.prompt).toMatch(/pirate.*Polly.*Arr.*What is her name\?/s);
  expect(reset.resume).toBeUndefined();
});

test('a stale resume is tried once afresh, with the history; a failed retry keeps the conversation', async () => {
  const brain = await runningBrain();
  await brain.ask('hi', chat('a'));
  await expect(brain.ask(play({ fail: 'rate limited' }), chat('a'))).rejects.toThrow('rate limited');
  brain.flip('forgetful');
  expect(await brain.ask(LATER, chat('a'))).toBe('ok');

  const runs = brain.runs();
  const { session_id } = runs[0];
  expect(runs.map(({ resume }) => resume)).toEqual([undefined, session_id, undefined, session_id, undefined]);
  expect(runs[4].prompt).toContain('Polly');
});

test("one chat's requests take turns, while another chat goes on", async () => {
  const brain = await runningBrain();
  const slow = await brain.stream(play({ say: 'one' }, { until: 'go' }), chat('a'));
  const next = brain.ask(play({ say: 'two' }), chat('a'));
  expect(await brain.ask(play({ say: 'other' }), chat('b'))).toBe('other');
  expect(brain.runs()).toHaveLength(2);

  brain.flip('go');
  expect([await piecesOf(slow), await next]).toEqual([['one'], 'two']);
  expect(brain.runs()[2].resume).toBe(brain.runs()[0].session_id);
});

test('a resumed agent is given the system prompt when that has changed', async () => {
  const brain = await runningBrain();
  await brain.ask(LATER.slice(0, 2), chat('a'));
  await brain.ask([{ role: 'system', content: 'Be a butler.' }, ...LATER.slice(1)], chat('a'));
  const [opened, resumed] = brain.runs();
  expect(resumed).toMatchObject({ resume: opened.session_id, prompt: expect.stringContaining('butler') });
});

test('two chats that share a prompt_cache_key never get each other’s past', async () => {
  const brain = await runningBrain();
  const shared = { prompt_cache_key: 'one product' };
  const followUp = (answer) => [
    { role: 'user', content: 'Hello' },
    { role: 'assistant', content: answer },
    { role: 'user', content: play({ say: answer }) },
  ];
  for (const name of ['Ann', 'Ann', 'Bob']) await brain.ask(followUp(`Hi ${name}`), shared);
  const [ann, ...later] = brain.runs();
  expect(later.map(({ resume }) => resume)).toEqual([ann.session_id, undefined]);
});
