import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { claude } from '../../clients/claude/client.ts';
import { Loop } from '../sessions/loop.testing.ts';
import { usageCapability } from './meter.ts';

test('a burst of tool calls costs one reading of the transcript, which counts them all', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'pchat-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const chat = { client: 'claude', conversationId: 'chat' };
  const transcriptPath = join(folder, 'chat.jsonl');
  const loop = await Loop.start();
  await usageCapability.start({ ...loop, onStop() {}, log: { error: expect.unreachable } });
  const token = await loop.select({}, chat);
  const readings = vi.spyOn(claude, 'loadUsageReader');

  for (let call = 0; call < 20; call++) {
    const message = { id: `m${call}`, usage: { input_tokens: 3, output_tokens: 2 } };
    appendFileSync(transcriptPath, `${JSON.stringify({ type: 'assistant', message })}\n`);
    loop.sessions.hooks.handle({ kind: 'after-tool', ...chat, transcriptPath });
    await loop.clock.advance(100);
  }
  expect(readings).not.toHaveBeenCalled();
  await loop.clock.advance(10_000);
  await expect.poll(() => loop.view(token).spent.tokens).toBe(100);
  expect(readings).toHaveBeenCalledOnce();
});
