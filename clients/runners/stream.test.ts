import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { claudeRunner } from '../claude/runner.ts';
import { codexRunner } from '../codex/runner.ts';
import { cursorCliRunner } from '../cursor/runner.ts';
import { readRunStream } from './stream.ts';

const RUNNERS = { 'cursor-agent': cursorCliRunner, claude: claudeRunner, codex: codexRunner };

async function replay(id, lines, { size = 1e6, ...options } = {}) {
  const bytes = Buffer.isBuffer(lines)
    ? lines
    : Buffer.from(lines.map((line) => JSON.stringify(line)).join('\r\n'));
  const pieces = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
    bytes.subarray(at * size, (at + 1) * size),
  );
  const events = [];
  for await (const event of readRunStream(RUNNERS[id], Readable.from(pieces), options)) events.push(event);
  return events;
}

const spoken = (events) => events.filter(({ type }) => type === 'text').map(({ text }) => text);
const says = (text, fields = {}) => ({ type: 'assistant', message: { content: [{ text }] }, ...fields });
const delta = (text) => says(text, { timestamp_ms: 1 });
const result = (text) => ({ type: 'result', is_error: false, result: text, session_id: 'chat' });

test.each([1, 2, 7, 1e6])('cursor-agent streams each word once, in pieces of %i bytes', async (size) => {
  const tool = (subtype, result) => ({
    type: 'tool_call',
    subtype,
    call_id: 'a\nb',
    tool_call: { toolCallId: 'x', readToolCall: { args: { path: 'a.txt' }, result } },
  });
  const lines = [
    { type: 'system', subtype: 'init', session_id: 'chat' },
    { type: 'thinking', subtype: 'delta', text: 'hm' },
    ...[delta('你好'), delta('🙂'), says('你好🙂', { timestamp_ms: 2, model_call_id: 'm' })],
    ...[tool('started'), tool('completed', { rejected: {} })],
    ...[delta('bye'), says('bye'), result('你好🙂bye')],
  ];
  expect(await replay('cursor-agent', lines, { size })).toEqual([
    { type: 'session', id: 'chat' },
    { type: 'thinking', text: 'hm' },
    { type: 'text', text: '你好' },
    { type: 'text', text: '🙂' },
    { type: 'tool-start', id: 'a\nb', name: 'read', detail: 'a.txt' },
    { type: 'tool-end', id: 'a\nb', name: 'read', failed: true },
    { type: 'text', text: 'bye' },
    { type: 'result', text: '你好🙂bye', finalText: 'bye' },
  ]);
});

test.each([
  ['a true repeat', [delta('ha'), delta('ha'), says('haha'), result('haha')], ['ha', 'ha']],
  [
    'a recap before a retry',
    [delta('a'), delta('a'), { type: 'retry' }, delta('b'), result('ab')],
    ['a', 'b'],
  ],
  ['whole messages', [says('a', { model_call_id: 'm' }), says('b'), result('ab')], ['a', 'b']],
  ['a result alone', [result('all')], ['all']],
])('cursor-agent: %s', async (_, lines, expected) => {
  expect(spoken(await replay('cursor-agent', lines))).toEqual(expected);
});

test('Claude Code: whole messages count only when they were not streamed, and never a subagent’s', async () => {
  const whole = (id, text, fields) => ({
    type: 'assistant',
    message: { id, content: [{ text }] },
    ...fields,
  });
  const lines = [
    { type: 'stream_event', event: { type: 'message_start', message: { id: '1' } } },
    { type: 'stream_event', event: { delta: { text: 'a' } } },
    ...[whole('1', 'a'), whole('2', 'x', { parent_tool_use_id: 't' }), whole('3', 'b'), result('b')],
  ];
  expect(spoken(await replay('claude', lines))).toEqual(['a', 'b']);
});

test('lines that are not JSON objects are passed over', async () => {
  const noise = [];
  const output = Buffer.from(`T: update ready\nnull\n\n${JSON.stringify(result('ok'))}\n`);
  const events = await replay('cursor-agent', output, { onNoise: (line) => noise.push(line) });
  expect([spoken(events), noise]).toEqual([['ok'], ['T: update ready', 'null']]);
});

test('cursor-agent’s model list is read with its marks and colours', async () => {
  const printed =
    'Available models\n\n\x1b[36mauto\x1b[0m - Auto  (current, default)\nbig-1 - Big (NO ZDR)\nbare\n\nTip: use --model <id>\n';
  expect(await RUNNERS['cursor-agent'].listModels(async () => printed)).toEqual([
    { id: 'auto', label: 'Auto', isDefault: true },
    { id: 'big-1', label: 'Big (NO ZDR)' },
    { id: 'bare', label: 'bare' },
  ]);
});

// Recordings of the real CLI are other people's, so they are not kept here.
const recordings = process.env.CURSOR_AGENT_SAMPLES ?? '';
test.skipIf(!existsSync(recordings))(
  'each recording in CURSOR_AGENT_SAMPLES streams exactly its result',
  async () => {
    const names = readdirSync(recordings).filter((name) => name.endsWith('.ndjson'));
    expect(names).not.toEqual([]);
    for (const name of names) {
      const bytes = readFileSync(join(recordings, name));
      const last = JSON.parse(bytes.toString().trim().split('\n').at(-1));
      for (const size of [1, 13, 1e6]) {
        const events = await replay('cursor-agent', bytes, { size });
        expect(events[0]).toEqual({ type: 'session', id: last.session_id });
        expect(spoken(events).join('')).toBe(last.result);
        expect(events.at(-1).usage?.output).toBe(last.usage?.outputTokens);
      }
    }
  },
);
