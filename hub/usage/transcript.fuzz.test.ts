import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { claudeUsage } from '../../clients/claude/usage.ts';
import { codexUsage } from '../../clients/codex/usage.ts';
import { geminiUsage } from '../../clients/gemini/usage.ts';
import { chunksOf, cuts, fuzz, mutated, reshaped, SEARCH } from '../../core/fuzz.testing.ts';
import { readTranscript, cursor as storedCursor } from './transcript.ts';

const USAGE_READERS = { claude: claudeUsage, codex: codexUsage, gemini: geminiUsage };

const counts = (total_tokens) => ({
  input_tokens: 9,
  cached_input_tokens: 4,
  output_tokens: 2,
  total_tokens,
});
const REPLIES = {
  claude: (n) => ({ type: 'assistant', message: { id: `m${n}`, usage: counts(n) } }),
  codex: (n) => ({ payload: { usage: counts(11), thread_token_usage: counts(n) } }),
  gemini: (n) => ({ id: `g${n}`, type: 'gemini', tokens: { cached: 4, total: 11 } }),
};

const folder = mkdtempSync(join(tmpdir(), 'pchat-usage-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** Reads the transcript again after each chunk is written, as the meter does. */
async function tokensIn(client, chunks) {
  const path = join(folder, 'transcript.jsonl');
  writeFileSync(path, '');
  let [cursor, tokens] = [undefined, 0];
  for (const chunk of chunks) {
    appendFileSync(path, chunk);
    const reading = await readTranscript(path, USAGE_READERS[client], cursor, Number.NEGATIVE_INFINITY);
    if (reading) cursor = storedCursor.parse(JSON.parse(JSON.stringify(reading.cursor)));
    tokens += reading?.tokens ?? 0;
  }
  return tokens;
}

test.each(Object.keys(USAGE_READERS))(
  'any transcript of %s gives one count that refunds nothing, however it is cut',
  SEARCH,
  (client) => {
    const lines = [1, 1, 2, 3].map((n) => ({ ...REPLIES[client](n), timestamp: '2031-01-01' }));
    const printed = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');
    const transcript = fc.oneof(mutated(printed(lines)), reshaped(fc.constant(lines)).map(printed));
    const holds = async ([text, places]) => {
      const tokens = await tokensIn(client, [text]);
      expect(Number.isSafeInteger(tokens) && tokens >= 0, `${tokens} tokens`).toBe(true);
      expect(await tokensIn(client, chunksOf(Buffer.from(text), places.slice(0, 3)))).toBe(tokens);
    };
    return fuzz(fc.tuple(transcript, cuts), holds, { runs: 40 });
  },
);
