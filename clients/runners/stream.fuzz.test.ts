import { Readable } from 'node:stream';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { chunksOf, cuts, fuzz, MIB, mutated, reshaped, SEARCH } from '../../core/fuzz.testing.ts';
import { claudeRunner } from '../claude/runner.ts';
import { codexRunner } from '../codex/runner.ts';
import { cursorCliRunner } from '../cursor/runner.ts';
import { RunError } from './runner.ts';
import { readRunStream } from './stream.ts';

const RUNNERS = { 'cursor-agent': cursorCliRunner, claude: claudeRunner, codex: codexRunner };

const SAID = '你好\u2028🙂';
const TURNS = {
  'cursor-agent': [
    { type: 'thinking', text: 'hm', session_id: 'chat' },
    {
      type: 'tool_call',
      subtype: 'started',
      call_id: 'c',
      tool_call: { readToolCall: { args: { path: 'a' } } },
    },
    { type: 'tool_call', call_id: 'c', tool_call: { mcpToolCall: { args: { name: 'n' }, result: {} } } },
    { type: 'assistant', timestamp_ms: 1, message: { content: [{ text: SAID }] } },
    { type: 'result', is_error: false, result: SAID, usage: { inputTokens: 3, outputTokens: 5 } },
  ],
  claude: [
    { type: 'system', subtype: 'init', session_id: 'chat' },
    {
      type: 'assistant',
      message: { id: '1', content: [{ type: 'tool_use', id: 'c', name: 'Read', input: {} }] },
    },
    { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: 'c' }] } },
    { type: 'stream_event', event: { delta: { text: SAID } } },
    { type: 'result', is_error: false, errors: [], total_cost_usd: 0.1, usage: { input_tokens: 3 } },
  ],
  codex: [
    { type: 'thread.started', thread_id: 'chat' },
    { type: 'item.completed', item: { id: 'a', type: 'file_change', changes: [{ path: 'a' }] } },
    { type: 'item.started', item: { id: 'b', type: 'command_execution', command: 'ls' } },
    { type: 'item.completed', item: { id: 'c', type: 'agent_message', text: SAID } },
    { type: 'turn.completed', usage: { input_tokens: 3, cached_input_tokens: 1, output_tokens: 5 } },
  ],
};

const printed = (lines) => lines.map((line) => `${JSON.stringify(line)}\r\n`).join('');

/** The events, and last the failure if there is one. */
async function eventsIn(id, chunks) {
  const events = [];
  try {
    for await (const event of readRunStream(RUNNERS[id], Readable.from(chunks))) events.push(event);
  } catch (error) {
    if (!(error instanceof RunError)) throw error;
    events.push({ type: 'failure', text: error.message });
  }
  return events;
}

describe.each(Object.keys(RUNNERS))('%s', SEARCH, (id) => {
  test('any output gives well-typed events that add up, however it is cut', () => {
    const output = fc.oneof(mutated(printed(TURNS[id])), reshaped(fc.constant(TURNS[id])).map(printed));
    const holds = async ([text, places]) => {
      const events = await eventsIn(id, [Buffer.from(text)]);
      expect(await eventsIn(id, chunksOf(Buffer.from(text), places))).toEqual(events);
      for (const { failed, usage, totals, ...words } of events) {
        for (const word of Object.values(words)) expect(word ?? '').toBeTypeOf('string');
        for (const count of [usage, totals].flatMap((counts) => Object.values(counts ?? {})))
          expect(typeof count === 'number' && count >= 0 && count <= Number.MAX_SAFE_INTEGER).toBe(true);
      }
      const spoken = events.filter(({ type }) => type === 'text').map((event) => event.text);
      if (events.at(-1)?.type === 'result') expect(events.at(-1).text).toBe(spoken.join(''));
    };
    return fuzz(fc.tuple(output, cuts), holds, { runs: 150 });
  });

  test('a line that never seems to end costs no part of the turn', async () => {
    const flood = Array(600).fill(Buffer.alloc(MIB, 'x'));
    const events = await eventsIn(id, [...flood, Buffer.from(`\n${printed(TURNS[id])}`)]);
    expect(events.at(-1)).toMatchObject({ type: 'result', finalText: SAID });
  });
});
