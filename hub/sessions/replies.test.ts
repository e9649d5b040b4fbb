import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ApiError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { endSession } from '../../core/session/person.ts';
import { digestOf } from '../lib/digest.ts';
import { started } from './loop.testing.ts';

const LONG = 'x'.repeat(LIMITS.inlineTextBytes + 1);
const images = [{ data: btoa('an image') }];

async function withRealFiles() {
  const { loop, token } = await started();
  const folder = mkdtempSync(join(tmpdir(), 'pchat-replies-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  loop.sessions.attachments.pathOf = (_, file) => join(folder, 'token', file);
  return { loop, token, files: () => readdirSync(folder, { recursive: true }).slice(1) };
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

test("a queue that a script has filled still takes the person's message, which goes out first", async () => {
  const { loop, token } = await started();
  const fromScript = () => loop.sessions.replies.send({ token, text: 'More', source: 'script' });
  await Promise.all(Array.from({ length: LIMITS.queuedMessages }, fromScript));
  await expect(fromScript()).rejects.toMatchObject({ code: 'queue_full' });
  await loop.reply(token, 'Stop.');
  expect(await loop.next(token, 'Working.')).toMatch(/Stop\.$/);
});

test('a reply whose images are refused leaves no file of its text', async () => {
  const { loop, token, files } = await withRealFiles();
  loop.hooks.push({
    beforeImage: () => Promise.reject(new ApiError(413, 'images_full', { en: 'No room.', zh: '没有空间。' })),
  });
  await expect(loop.reply(token, LONG, { images })).rejects.toMatchObject({ code: 'images_full' });
  expect(files()).toEqual([]);
  await loop.reply(token, LONG);
  expect(files()).toHaveLength(1);
});

test('a reply that the journal has no room for leaves no file, and spares those of earlier ones', async () => {
  const { loop, token, files } = await withRealFiles();
  await loop.reply(token, 'Look', { images });
  const earlier = files();
  loop.platter.full = true;
  const more = [...images, { data: btoa('another') }];
  await expect(loop.reply(token, LONG, { images: more })).rejects.toMatchObject({ code: 'disk_full' });
  expect(files()).toEqual(earlier);
});

test('a reply whose session ends while its files are written leaves none', async () => {
  const { loop, token, files } = await withRealFiles();
  const sending = loop.reply(token, LONG, { images });
  loop.sessions.registry.change(token, endSession);
  await expect(sending).rejects.toMatchObject({ code: 'session_ended' });
  expect(files()).toEqual([]);
});

test('a reply with an image that cannot be written leaves none of the others', async () => {
  const { loop, token, files } = await withRealFiles();
  const { attachments } = loop.sessions;
  const { pathOf } = attachments;
  const unwritable = `${digestOf(Buffer.from('another'))}.bin`;
  attachments.pathOf = (_, file) =>
    file === unwritable ? join(import.meta.filename, file) : pathOf(_, file);
  const more = [...images, { data: btoa('another') }];
  await expect(loop.reply(token, 'Look', { images: more })).rejects.toMatchObject({ code: 'not_saved' });
  await loop.reply(token, LONG);
  expect(files()).toEqual([expect.stringMatching(/\.txt$/)]);
});

test.each([0, 1])(
  'of two replies with one new file, the refused one (%i) leaves it to the other',
  async (refused) => {
    const { loop, token, files } = await withRealFiles();
    const tokens = [token, loop.sessions.registry.create({ title: 'Other' }).token];
    const sending = tokens.map((each) => loop.reply(each, LONG).catch(({ code }) => code));
    loop.sessions.registry.change(tokens[refused], endSession);
    expect((await Promise.all(sending)).indexOf('session_ended')).toBe(refused);
    expect(files()).toHaveLength(1);
  },
);
