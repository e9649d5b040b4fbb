import { expect, test } from 'vitest';
import { addUsage } from '../../core/session/breakers.ts';
import { goOff } from '../../core/session/state.ts';
import { NOTES } from '../../core/wording/notes.ts';
import { Loop } from '../sessions/loop.testing.ts';
import { morningReport } from './report.ts';

const MINUTE_MS = 60_000;

async function night() {
  const loop = await Loop.start({ sessionAutoContinue: false, offAfterMs: 1000 * MINUTE_MS });
  const start = loop.clock.now();
  return {
    loop,
    pass: (minutes) => loop.clock.advance(minutes * MINUTE_MS),
    change: (token, rule) => loop.sessions.registry.change(token, rule),
    async read(fromMinute = 0) {
      const report = await morningReport(loop, loop.sessions.registry.all(), start + fromMinute * MINUTE_MS);
      const lanes = report.sessions.map(({ timeline }) =>
        timeline.flatMap(({ phase, from, to }) => (to > from ? `${phase} ${(to - from) / MINUTE_MS}` : [])),
      );
      return { ...report, lanes };
    },
  };
}

test('a night is told by phase and by round, from any time in it, and after a restart', async () => {
  const { loop, pass, change, read } = await night();
  const token = await loop.select();
  const work = async (minutes, tokens, report) => {
    await pass(minutes);
    change(token, (tx) => addUsage(tx, tokens));
    loop.wait(token, report);
  };
  await work(10, 100, { prompt: 'Which?', status: 'question' });
  await pass(30);
  await loop.reply(token, 'That one');
  await work(20, 250, { prompt: 'All green', status: 'done' });
  await pass(5);
  await loop.reply(token, 'One more thing');
  await pass(3);
  change(token, (tx) => goOff(tx, 'client-left'));
  await pass(60);
  await loop.store.saved();
  loop.crash(1);
  await loop.boot();

  const whole = await read();
  expect(whole.lanes).toEqual([['working 10', 'needed 30', 'working 20', 'done 5', 'working 3', 'off 60']]);
  expect(whole.sessions).toMatchObject([
    {
      phase: 'off',
      finished: 'All green',
      needs: { kind: 'off', reason: NOTES.en.off['client-left'] },
      tokens: 350,
      tokensByRound: [{ tokens: 100 }, { tokens: 250 }],
    },
  ]);
  expect(whole.tokensByDay.reduce((sum, { tokens }) => sum + tokens, 0)).toBe(350);
  expect(await read(50)).toMatchObject({
    lanes: [['working 10', 'done 5', 'working 3', 'off 60']],
    sessions: [{ tokens: 250 }],
  });
  expect((await read(70)).sessions).toEqual([]);
});

test("a usage limit has its own phase, and a provider's window shows until it resets", async () => {
  const { loop, pass, change, read } = await night();
  const token = await loop.select({}, { client: 'codex' });
  change(token, (tx) => {
    tx.session.failure = { kind: 'limit', count: 1 };
    tx.session.providerLimits = [{ percent: 100, minutes: 300, resetsAt: tx.now + 20 * MINUTE_MS }];
    goOff(tx, 'failed');
  });
  await pass(15);
  expect(await read()).toMatchObject({
    lanes: [['limited 15']],
    limits: [{ client: 'Codex', percent: 100 }],
  });
  await pass(15);
  expect((await read()).limits).toEqual([]);
});

test('a task is not at work while it waits for its turn', async () => {
  const { loop, pass, change, read } = await night();
  const token = await loop.select();
  for (const run of ['queued', 'begun']) {
    change(token, (tx) => Object.assign(tx.session, { run }));
    await pass(20);
  }
  expect((await read()).lanes).toEqual([['idle 20', 'working 20']]);
});
