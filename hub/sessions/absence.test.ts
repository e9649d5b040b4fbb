import { describe, expect, test } from 'vitest';
import { configure, repair, setPaused } from '../../core/session/person.ts';
import { HOUR, MINUTE, started } from './loop.testing.ts';

describe('a long absence', () => {
  test('a question shows once however often its wait is renewed or repeated, and is answered once', async () => {
    const { loop, token } = await started();
    const question = { prompt: 'Which database?', status: 'question' };
    for (let call = 0; call < 24; call++) {
      const text = await loop.next(token, call % 2 ? { renewalOnly: true } : question, 25_000, {
        holdMs: undefined,
      });
      expect(text).toContain(`renewal: ${call + 1}`);
    }
    await loop.reply(token, 'Postgres.');
    expect(await loop.next(token, { renewalOnly: true })).toMatch(/Postgres\.$/);
    expect(await loop.next(token, 'Thanks.', 0)).toBeUndefined();
    expect((await loop.history(token)).map(({ text }) => text)).toEqual([
      'Which database?',
      'Postgres.',
      'Thanks.',
    ]);
    expect(loop.view(token).renewalsToday).toBe(24);
  });

  test('at the idle limit the agent is released, and a later reply is kept for it', async () => {
    const { loop, token } = await started({ sessionAutoContinue: false, maxIdleCalls: 3 });
    const markers = [];
    for (let call = 0; call < 4; call++)
      markers.push((await loop.next(token, { renewalOnly: true }, HOUR, { holdMs: HOUR })).split(' ')[0]);
    expect(markers).toEqual(['[RENEWAL]', '[RENEWAL]', '[RENEWAL]', '[RELEASED]']);
    expect(loop.view(token)).toMatchObject({ badge: 'off', offReason: 'idle-limit', connectionHeld: true });
    expect(await loop.reply(token, 'Back now.')).toMatchObject({ queued: true });
    expect(await loop.next(token, 'Hello again.')).toMatch(/Back now\.$/);
  });

  test('a silent agent is OFF after ten minutes, and repair does not make it look alive', async () => {
    const { loop, token } = await started({ sessionAutoContinue: false });
    await loop.clock.advance(10 * MINUTE - 1);
    expect(loop.view(token).badge).toBe('working');
    await loop.clock.advance(1);
    await loop.act(token, repair);
    expect(loop.view(token)).toMatchObject({
      badge: 'off',
      continueMode: 'turbo',
      sessionAutoContinue: true,
    });
    expect(await loop.next(token, 'Back.', 0)).toMatch(/^\[AUTO_CONTINUE\]/);
  });

  test('a server that died with the hub leaves its session OFF, even if the person writes at once', async () => {
    const { loop, token } = await started({ sessionAutoContinue: false });
    await loop.next(token, 'Ready.');
    loop.crash();
    await loop.boot();
    await loop.reply(token, 'Hello?');
    await loop.clock.advance(20_000);
    expect(loop.view(token)).toMatchObject({ badge: 'off', offReason: 'client-left', queued: 1 });
  });

  test('a result that was written just as the client closed is sent again, marked', async () => {
    const { loop, token } = await started();
    const leave = loop.sessions.connections.attach('server');
    await loop.reply(token, 'Last words.');
    await loop.next(token, 'Ready.', 0);
    leave();
    expect(await loop.next(token, { prompt: 'A new start.', seen: null }, 0)).toMatch(
      / repeat\n.*Last words\.$/s,
    );
  });

  test('a long pause does not use up the time budget', async () => {
    const { loop, token } = await started();
    await loop.act(token, (tx) => setPaused(tx, true));
    const wait = loop.wait(token, 'Ready.');
    await loop.clock.advance(13 * HOUR);
    await loop.act(token, (tx) => setPaused(tx, false));
    expect(wait.text).toMatch(/^\[AUTO_CONTINUE\]/);
  });

  test('a result that the client dropped in silence is sent once more, marked', async () => {
    const { loop, token } = await started();
    await loop.act(token, (tx) => configure(tx, { sessionAutoContinue: false }));
    await loop.next(token, 'Ready.', MINUTE);
    const { id } = await loop.reply(token, 'Lost on the way.');
    expect(await loop.next(token, { prompt: 'Ready.', seen: null }, 0)).toMatch(
      new RegExp(`^\\[USER_MESSAGE\\] id=${id} repeat\n`),
    );
    expect(await loop.next(token, { renewalOnly: true, seen: null }, HOUR)).toBeUndefined();
  });
});
