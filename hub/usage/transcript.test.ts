import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { USAGE_READERS } from '../../clients/usage/readers.ts';
import { readTranscript } from './transcript.ts';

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
    const folder = mkdtempSync(join(tmpdir(), 'pchat-usage-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const path = join(folder, 'transcript.jsonl');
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
