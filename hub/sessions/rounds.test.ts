import { describe, expect, test } from 'vitest';
import { askContinue } from '../../core/session/person.ts';
import { HOUR, MINUTE, started } from './loop.testing.ts';

const REVIEW = '🎯 Goal: 80 %\n🧭 Process\n🔍 Reflection\n📌 Summary\n🚀 Next step';

describe('modes', () => {
  test('an automatic message comes after the delay, and a renewal does not restart it', async () => {
    const { loop, token } = await started();
    expect(await loop.next(token, 'Working.', 6000, { holdMs: 6000 })).toMatch(/^\[RENEWAL\]/);
    const wait = loop.wait(token, { renewalOnly: true });
    await loop.clock.advance(3999);
    expect([wait.text, loop.view(token).badge]).toEqual([undefined, 'auto']);
    await loop.clock.advance(1);
    expect(wait.text).toMatch(/^\[AUTO_CONTINUE\]/);
  });

  test('standard asks once for a missing review, and not for one that is there', async () => {
    const { loop, token } = await started();
    const asked = [];
    for (const prompt of ['a', 'b', 'c', 'd', REVIEW])
      asked.push((await loop.next(token, prompt)).split('\n').at(-1));
    expect(asked.map((text) => text.split(' ')[0])).toEqual(['Review', 'Put', 'Research', 'Execute', 'Put']);
  });

  test.each([
    [{ prompt: 'Half done.', nextStep: 'Fix address.ts' }, '▶ Fix address.ts'],
    [{ prompt: 'Half done.\n- **▶ 下一步：** 修复 address.ts' }, '▶ 修复 address.ts'],
    [{ prompt: '▶=无' }, 'name what follows'],
  ])('turbo sends back the next step of %j', async (report, expected) => {
    const { loop, token } = await started({ continueMode: 'turbo' });
    expect(await loop.next(token, report)).toContain(expected);
  });

  test('optimize runs four steps in the language asked for, and done starts the next cycle', async () => {
    const { loop, token } = await started({ continueMode: 'optimize' });
    const steps = [];
    for (const status of ['progress', 'progress', 'progress', 'progress', 'progress', 'done']) {
      const text = await loop.next(token, { prompt: `report ${steps.length}`, status }, 10_000, {
        language: 'zh',
      });
      steps.push(/优化 (\d)\/4/.exec(text)[1]);
    }
    expect(steps.join('')).toBe('123411');
  });

  test('done calls the person and holds; their message clears it', async () => {
    const { loop, token } = await started();
    const wait = loop.wait(token, { prompt: 'All green.', status: 'done' });
    await loop.clock.advance(8 * HOUR);
    expect([wait.text, loop.view(token).badge]).toEqual([undefined, 'done']);
    await loop.reply(token, 'One more thing.');
    expect(wait.text).toContain('One more thing.');
    expect(loop.view(token).attention).toBeNull();
  });

  test('a fixed interval sends keep-alives, also after done, and they are no rounds', async () => {
    const { loop, token } = await started({ timedReplyIntervalMs: 4 * MINUTE, maxRounds: 1 });
    for (let count = 0; count < 5; count++) {
      const wait = loop.wait(token, { prompt: 'All green.', status: 'done' });
      await loop.clock.advance(4 * MINUTE - 1);
      expect(wait.text).toBeUndefined();
      await loop.clock.advance(1);
      expect(wait.text).toMatch(/^\[KEEPALIVE\]/);
    }
    expect(loop.view(token)).toMatchObject({ spent: { rounds: 0 }, attention: { kind: 'done' } });
  });

  test('keep-alives end with the time budget', async () => {
    const { loop, token } = await started({ timedReplyIntervalMs: 9 * MINUTE, maxMinutes: 10 });
    expect(await loop.next(token, 'a', 9 * MINUTE)).toMatch(/^\[KEEPALIVE\]/);
    expect(await loop.next(token, 'c', HOUR)).toBeUndefined();
    expect(loop.view(token).attention.cause).toBe('minutes');
  });

  test('a continue that was waiting sends a finished agent back to work, and the loop goes on', async () => {
    const { loop, token } = await started();
    await loop.act(token, askContinue);
    await loop.next(token, { prompt: 'All green.', status: 'done' }, 0);
    expect(await loop.next(token, 'Found more.')).toMatch(/^\[AUTO_CONTINUE\]/);
  });

  test('continues that were asked for are one flag, and a shortcut picks the step', async () => {
    const { loop, token } = await started({ sessionAutoContinue: false });
    await loop.act(token, askContinue);
    await loop.act(token, (tx) => askContinue(tx, 'develop'));
    expect(await loop.next(token, 'a', 0)).toContain('Execute the next step');
    expect(await loop.next(token, 'b', HOUR)).toBeUndefined();
  });
});
