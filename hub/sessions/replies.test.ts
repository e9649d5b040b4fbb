import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Refusal } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { started } from './loop.testing.ts';

const LONG = 'x'.repeat(LIMITS.inlineTextBytes + 1);
const images = [{ data: btoa('an image') }];

async function withRealFiles() {
  const { loop, token } = await started();
  const folder = mkdtempSync(join(tmpdir(), 'pchat-replies-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  loop.sessions.attachments.pathOf = (_, file) => join(folder, file);
  return { loop, token, files: () => readdirSync(folder) };
}

test('a reply that a full queue refuses leaves no file, and the stop phrase still gets in', async () => {
  const { loop, token, files } = await withRealFiles();
  await Promise.all(
    Array.from({ length: LIMITS.queuedMessages }, () =>
      loop.sessions.replies.send({ token, text: 'More', source: 'user' }),
    ),
  );
  await expect(loop.reply(token, LONG)).rejects.toMatchObject({ code: 'queue_full' });
  await expect(loop.reply(token, 'Look', { images })).rejects.toMatchObject({ code: 'queue_full' });
  expect(files()).toEqual([]);
  await loop.reply(token, '结束持久对话');
  expect(loop.view(token).dialogueState).toBe('ENDED');
});

test('a reply whose images are refused leaves no file of its text', async () => {
  const { loop, token, files } = await withRealFiles();
  loop.sessions.attachments.admitImage = () => Promise.reject(new Refusal(413, 'images_full', 'No room.'));
  await expect(loop.reply(token, LONG, { images })).rejects.toMatchObject({ code: 'images_full' });
  expect(files()).toEqual([]);
  await loop.reply(token, LONG);
  expect(files()).toHaveLength(1);
});
