import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzz, mutated, oddValue, reshaped, SEARCH } from '../../../core/fuzz.testing.ts';
import { eventOf } from './slack.ts';

const SOURCE = { type: 'slack', channel: 'C1' };
const MESSAGE = { type: 'message', channel: 'C1', ts: '1.2', thread_ts: '1.1', user: 'U1', text: 'Hi' };

// One that throws is never acknowledged, so Slack sends it again.
test("an envelope's event of any shape is passed over, or gives texts", SEARCH, () => {
  const messages = fc.constantFrom(MESSAGE, { ...MESSAGE, subtype: 'bot_message', bot_id: 'B1' });
  return fuzz(fc.oneof(reshaped(messages), oddValue.filter(Boolean)), (message) => {
    const event = eventOf(message, SOURCE);
    if (!event) return;
    for (const text of [event.summary, event.text, event.author ?? '']) expect(text).toBeTypeOf('string');
    if (message.bot_id) expect(event.ignored).toBe('own');
  });
});

test('any text comes out as it was typed', SEARCH, () =>
  fuzz(mutated('a <b> &amp; &lt;c&gt; & d'), (typed) => {
    const text = typed.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
    expect(eventOf({ ...MESSAGE, text }, SOURCE).said).toBe(typed);
  }),
);
