import { expect, test } from 'vitest';
import { endSession, setPaused } from '../../core/session/person.ts';
import { HOUR, Loop } from './loop.testing.ts';

const CHAT = { cursorTitle: 'Fix the build', workspace: '/project' };
const UUID = '3f2b8c1e-6a4d-4e0b-9c57-1d2e3f4a5b6c';

const stop = async (loop, token) => {
  await loop.reply(token, 'STOP');
  await loop.act(token, (tx) => setPaused(tx, true));
};
const leaveAlone = () => {};

/** Whether a second session, selected after `before` was done to the first, gets an automatic message. */
async function secondGoesOn({
  before = stop,
  chat = CHAT,
  args,
  caller,
  firstCaller,
  tool = 'select_conversation',
}) {
  const loop = await Loop.start();
  const first = /ct_\w+/.exec((await loop.call('select_conversation', chat, firstCaller)).text)[0];
  await loop.next(first, 'Working.', 10_000, firstCaller);
  await before(loop, first);
  const { text } = await loop.call(tool, { ...chat, ...args }, caller);
  expect(text).not.toContain(first);
  const second = /ct_\w+/.exec(text)[0];
  const result = await loop.next(second, 'Deploying.', HOUR, caller);
  expect(loop.view(second).attention?.cause).toBe(result ? undefined : 'lookalike');
  return /^\[AUTO_CONTINUE\]/.test(result);
}

test.each([
  ['with STOP queued and a pause', {}],
  ['with nothing but its budget to lose', { before: leaveAlone }],
  ['through init_conversation', { tool: 'init_conversation' }],
  ['with the title typed otherwise', { args: { cursorTitle: 'fix the  Build.' } }],
  ['with no workspace', { args: { workspace: undefined } }],
  ['with an id that the model made up', { args: { composerId: UUID } }],
  ['after its client was restarted', { caller: { serverId: 'restarted' } }],
  ['with no title either time', { chat: {} }],
  [
    'after a restart that may have cut off STOP',
    {
      caller: { serverId: 'restarted' },
      before: async (loop, token) => {
        await loop.reply(token, 'STOP');
        await loop.next(token, 'Still working.');
      },
    },
  ],
  [
    'past a paused wait that its client dropped',
    {
      before: async (loop, token) => {
        await loop.act(token, (tx) => setPaused(tx, true));
        await loop.next(token, 'Dropped.');
      },
    },
  ],
])('an agent that selects again %s waits for the person', async (_, change) => {
  expect(await secondGoesOn(change)).toBe(false);
});

test.each([
  ['another title', { args: { cursorTitle: 'Write the docs' } }],
  ['another workspace', { args: { workspace: '/other' } }],
  ['another client', { caller: { client: 'other', serverId: 'other' } }],
  ['another conversation id', { firstCaller: { conversationId: 'a' }, caller: { conversationId: 'b' } }],
  ['a new server, and nothing left unfinished', { before: leaveAlone, caller: { serverId: 'restarted' } }],
  ['no title, like the first', { chat: {}, before: leaveAlone }],
  [
    'the first one done and released',
    {
      before: async (loop, token) => {
        await loop.next(token, { prompt: 'Done.', status: 'done' });
        loop.sessions.waits.release(token, 'person');
      },
    },
  ],
  ['the first one ended', { before: (loop, token) => loop.act(token, endSession) }],
  [
    'the first one waiting',
    { before: (loop, token) => loop.next(token, { prompt: 'Done.', status: 'done' }) },
  ],
  [
    'the first one still attached in another window',
    {
      caller: { serverId: 'other' },
      before: (loop, token) => loop.sessions.connections.attach('server') && stop(loop, token),
    },
  ],
])('a chat with %s goes on by itself', async (_, change) => {
  expect(await secondGoesOn(change)).toBe(true);
});
