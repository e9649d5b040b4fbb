import { describe, expect, test } from 'vitest';
import { enqueue } from '../../core/session/message.ts';
import { configure, setPaused } from '../../core/session/person.ts';
import { newMessage } from '../../core/session/transaction.ts';
import { HOUR, MINUTE, started } from './loop.testing.ts';

/** Reports until no automatic message comes, and gives those that came. */
async function roundsUntilQuiet(
  loop,
  token,
  reportOf = (round) => `report ${round} at ${loop.clock.elapsed}`,
) {
  const results = [];
  for (
    let text = await loop.next(token, reportOf(0));
    text;
    text = await loop.next(token, reportOf(results.length))
  ) {
    if (results.push(text) > 50) break;
  }
  return results;
}

describe('breakers', () => {
  test('a limit of three gives exactly three across a crash, and only the person starts it afresh', async () => {
    const { loop, token } = await started({ maxRounds: 3 });
    await loop.next(token, 'first');
    loop.crash();
    await loop.boot();
    expect(await roundsUntilQuiet(loop, token)).toHaveLength(2);
    expect(loop.view(token)).toMatchObject({
      status: 'waiting',
      attention: { kind: 'blocked', cause: 'rounds' },
    });

    await loop.reply(token, 'Carry on.', { source: 'script' });
    expect(
      await roundsUntilQuiet(loop, token, (round) => ({ prompt: `${round}`, maxRounds: 99 })),
    ).toHaveLength(0);
    await loop.act(token, (tx) => setPaused(tx, false));
    await loop.clock.advance(10_000);
    expect(await roundsUntilQuiet(loop, token)).toHaveLength(2);
  });

  test('the time budget runs on across a restart, and blocks at the first wait after it is spent', async () => {
    const { loop, token } = await started({ maxMinutes: 10 });
    await loop.clock.advance(6 * MINUTE);
    loop.crash();
    loop.clock.jump(24 * HOUR);
    await loop.boot();
    expect(await loop.next(token, 'a', 10_000)).toBeDefined();
    await loop.clock.advance(4 * MINUTE);
    expect(await loop.next(token, 'b', 10_000)).toBeUndefined();
    expect(loop.view(token)).toMatchObject({
      spent: { rounds: 1, timeMs: 10 * MINUTE + 10_000 },
      attention: { cause: 'minutes' },
    });
  });

  test('a night of sleep brings no burst and spends no time, and a clock set back gives none', async () => {
    const { loop, token } = await started({ maxMinutes: 2 });
    const wait = loop.wait(token, 'a');
    loop.clock.jump(13 * HOUR);
    await loop.clock.advance(10_000);
    expect(wait.text).toMatch(/^\[AUTO_CONTINUE\]/);
    expect(await loop.next(token, 'b', 9999)).toBeUndefined();
    loop.clock.jump(-365 * 24 * HOUR);
    await loop.clock.advance(2 * MINUTE);
    await loop.next(token, 'c');
    expect(loop.view(token)).toMatchObject({ spent: { rounds: 2 }, attention: { cause: 'minutes' } });
  });

  test.each([
    ['with autocontinue off', { sessionAutoContinue: false }, 'Idle'],
    ['after done', {}, { prompt: 'All done', status: 'done' }],
    ['for a wake', {}, { prompt: 'Later', wakeInMinutes: 24 * 60 }],
    ['while OFF', {}, undefined],
  ])('waiting %s spends no time, so an event gets through', async (_, settings, report) => {
    const { loop, token } = await started(settings);
    const waiting = report && loop.wait(token, report);
    await loop.clock.advance(13 * HOUR);
    await loop.act(token, (tx) => enqueue(tx, newMessage(tx, { source: 'event', text: 'Tick' })));
    expect(waiting?.text ?? (await loop.next(token, 'Back', 0))).toMatch(/^\[EVENT\]/);
  });

  test('switching autocontinue on after a long wait gives a round', async () => {
    const { loop, token } = await started({ sessionAutoContinue: false });
    const wait = loop.wait(token, 'Idle');
    await loop.clock.advance(13 * HOUR);
    await loop.act(token, (tx) => configure(tx, { sessionAutoContinue: true }));
    expect(wait.text).toMatch(/^\[AUTO_CONTINUE\]/);
  });

  test('the daily budget is shared by all sessions, and is new the next day', async () => {
    const { loop, token } = await started({ maxDailyRounds: 3 });
    const other = await loop.select();
    await loop.next(other, 'a');
    expect(await roundsUntilQuiet(loop, token)).toHaveLength(2);
    expect(loop.view(token).attention.cause).toBe('daily');
    loop.clock.jump(24 * HOUR);
    await loop.reply(token, 'Good morning.');
    expect(await roundsUntilQuiet(loop, token)).toHaveLength(3);
  });

  test('three rounds with the same report and workspace block, with one note and no fourth round', async () => {
    const { loop, token } = await started({}, { workspace: '/project' });
    expect(await roundsUntilQuiet(loop, token, () => 'Still waiting.')).toHaveLength(3);
    await loop.next(token, 'Still waiting.', HOUR);
    expect(loop.view(token).attention).toMatchObject({ kind: 'blocked', cause: 'stall' });
    expect((await loop.history(token)).filter(({ note }) => note === 'blocked')).toHaveLength(1);
  });

  test('the same report does not block while the workspace changes', async () => {
    const { loop, token } = await started({ maxRounds: 8 }, { workspace: '/project' });
    const reportOf = (round) => {
      loop.fingerprint = `commit ${round}`;
      return 'One more file done.';
    };
    expect(await roundsUntilQuiet(loop, token, reportOf)).toHaveLength(8);
  });

  test('an agent that changes nothing is asked ever less often, until it changes something', async () => {
    const { loop, token } = await started({}, { workspace: '/project' });
    const delays = [];
    for (let round = 0; round < 13; round++) {
      if (round === 12) loop.fingerprint = 'changed';
      const wait = loop.wait(token, `CI is at step ${round}.`);
      const since = loop.clock.elapsed;
      while (!wait.text) await loop.clock.advance(10_000);
      delays.push((loop.clock.elapsed - since) / 1000);
    }
    expect(delays).toEqual([10, 10, 10, 10, 10, 20, 40, 80, 160, 320, 600, 600, 10]);
  });
});
