import { expect, test } from 'vitest';
import { schedule } from './schedule.ts';

const NOON = new Date(2030, 0, 1, 12).getTime();
const need = (kind, second) => ({ kind, since: NOON + second * 1000, reason: { en: '', zh: '' } });

/** When each message goes out, in seconds, and how many needs it has. */
function play(needs, channel = {}, presentAt = 0) {
  const sent = [];
  for (let now = NOON, left = needs; left.length > 0; ) {
    const begun = left.filter(({ since }) => since <= now);
    const { messages, nextAt } = schedule(begun, { afterMs: 20_000, twoWay: true, ...channel } as never, {
      now,
      presentAt,
    });
    sent.push(...messages.map(({ length }) => [(now - NOON) / 1000, length]));
    left = left.filter((each) => !messages.flat().includes(each));
    now = Math.min(nextAt, ...left.map(({ since }) => (since > now ? since : Infinity)));
  }
  return sent;
}

test('a need goes out after its time, and a minute after the last input in the panel', () => {
  expect(play([need('question', 0)])).toEqual([[20, 1]]);
  expect(play([need('question', 0), need('done', 1)], {}, NOON - 5000)).toEqual([
    [55, 1],
    [55, 1],
  ]);
});

test('those that finish together make one message, which holds up no question and comes in time', () => {
  const finishing = Array.from({ length: 15 }, (_, second) => need('done', second));
  expect(play([...finishing, need('question', 2)])).toEqual([
    [22, 1],
    [30, 11],
    [34, 4],
  ]);
  expect(play(finishing.slice(0, 3), { twoWay: false })).toEqual([
    [20, 1],
    [21, 1],
    [22, 1],
  ]);
});

test('quiet hours, also across midnight, hold all but what is chosen, and what they held comes as one', () => {
  const night = [11, 13, 15].map((hour) => need('done', hour * 3600));
  const quiet = { from: '22:30', to: '7:00', except: ['question'] };
  expect(play([...night, need('request', 12 * 3600)], { quiet, afterMs: 0 })).toEqual([
    [12 * 3600, 1],
    [19 * 3600, 3],
  ]);
});
