import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { claudeUsage } from '../../clients/claude/usage.ts';
import { codexUsage } from '../../clients/codex/usage.ts';
import { geminiUsage } from '../../clients/gemini/usage.ts';
import { readTranscript } from './transcript.ts';

const USAGE_READERS = { claude: claudeUsage, codex: codexUsage, gemini: geminiUsage };

const codexCounts = (replies) => ({
  input_tokens: 140 * replies,
  cached_input_tokens: 40 * replies,
  output_tokens: 20 * replies,
  total_tokens: 160 * replies,
});

/** The lines that each client writes for its `n`th reply: 100 new tokens in, 40 from the cache, 20 out. */
const LINES = {
  claude: (n) =>
    [1, 20].map((output_tokens) => ({
      type: 'assistant',
      message: {
        id: `m${n}`,
        usage: {
          input_tokens: 70,
          cache_creation_input_tokens: 30,
          cache_read_input_tokens: 40,
          output_tokens,
        },
      },
    })),
  codex: (n) => [
    { payload: { usage: codexCounts(1), thread_token_usage: codexCounts(n) } },
    { payload: { info: { last_token_usage: codexCounts(1), total_token_usage: codexCounts(n) } } },
  ],
  gemini: (n) => [1, 2].map(() => ({ id: `g${n}`, type: 'gemini', tokens: { cached: 40, total: 160 } })),
};

test.each(Object.keys(LINES))(
  "%s's replies count once each, wherever a reading cuts the file",
  async (client) => {
    const path = join(scratchFolder(), 'transcript.jsonl');
    const reply = (n, timestamp) =>
      LINES[client](n)
        .map((line) => `${JSON.stringify({ ...line, timestamp, text: '你好' })}\n`)
        .join('');
    appendFileSync(
      path,
      `${reply(1, '2020-01-01')}{"usage" "tokens" _token_usage"\n${'x'.repeat(200_000)}\n`,
    );
    const rest = Buffer.from(reply(2, '2031-01-01') + reply(3, '2031-01-01'));

    let cursor;
    let tokens = 0;
    for (let at = 0; at < rest.length; at += 61) {
      appendFileSync(path, rest.subarray(at, at + 61));
      const reading = await readTranscript(path, USAGE_READERS[client], cursor, Date.parse('2030-01-01'));
      cursor = reading.cursor;
      tokens += reading.tokens ?? 0;
    }
    expect(tokens).toBe(240);
  },
);

function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'pchat-usage-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

function write(path, lines, timestamp = '2031-01-01T00:00:00Z') {
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, lines.map((line) => `${JSON.stringify({ timestamp, ...line })}\n`).join(''));
  return path;
}

const meta = (id, fields) => ({ type: 'session_meta', payload: { id, source: 'cli', ...fields } });
const event = (n) => LINES.codex(n)[1];
const record = (n, thread_id) => ({ payload: { ...LINES.codex(n)[0].payload, thread_id } });

test("a forked Codex chat pays for its own replies, and not for the parent's that were copied", async () => {
  const copied = [meta('parent'), event(1), record(2, 'parent'), event(2)];
  const path = write(join(scratchFolder(), 'fork.jsonl'), [meta('fork', { forked_from_id: 'parent' })]);
  write(path, [...copied, record(3, 'fork'), event(3)], '2031-01-01T00:00:09Z');
  const first = await readTranscript(path, USAGE_READERS.codex, undefined, 0);
  expect(first.tokens).toBe(120);

  write(path, [event(4)]);
  expect((await readTranscript(path, USAGE_READERS.codex, first.cursor, 0)).tokens).toBe(120);
});

test("a Codex subagent that was given its parent's history pays only for what came after", async () => {
  const header = meta('child', { forked_from_id: 'parent', parent_thread_id: 'parent' });
  const path = write(join(scratchFolder(), 'child.jsonl'), [header, meta('parent'), event(1), event(2)]);
  write(path, [event(3), event(4)], '2031-01-01T00:00:05Z');
  expect((await readTranscript(path, USAGE_READERS.codex, undefined, 0)).tokens).toBe(240);
});

test("Codex's subagents are found on later days and at any depth, and no other thread is", async () => {
  const sessions = scratchFolder();
  const rollout = (day, id, fields) => write(join(sessions, day, `${id}.jsonl`), [meta(id, fields)]);
  const main = rollout('2030/12/31', 'main');
  const source = { subagent: { thread_spawn: { parent_thread_id: 'child' } } };
  const family = [
    rollout('2031/01/01', 'child', { parent_thread_id: 'main' }),
    rollout('2031/01/01', 'a-grandchild', { source }),
  ];
  rollout('2030/12/31', 'fork', { forked_from_id: 'main' });
  rollout('2030/12/31', 'stranger', { parent_thread_id: 'other' });
  expect(await USAGE_READERS.codex.subagents(main, 'main')).toEqual(family);
});

test.each([
  ['claude', 'chat/subagents/workflows/wf_1/agent-a.jsonl'],
  ['gemini', 'chat-id/subagent.jsonl'],
])("%s's subagents are found in %s", async (client, place) => {
  const folder = scratchFolder();
  const subagent = write(join(folder, place), []);
  write(join(folder, 'other', 'subagents', 'agent-b.jsonl'), []);
  expect(await USAGE_READERS[client].subagents(join(folder, 'chat.jsonl'), 'chat-id')).toEqual([subagent]);
});
