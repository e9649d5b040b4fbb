import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runningHome } from '../support/fixtures.ts';
import { end, plan } from './support.ts';

const long = (word) => `${word} `.repeat(10_000);

/** Files and folders alike. */
function attachmentsOf({ folder }) {
  const attachments = join(folder, 'attachments');
  return existsSync(attachments) ? readdirSync(attachments, { recursive: true }) : [];
}

test('an edit that comes too late leaves no file, and spares one that a message has', async () => {
  const home = await runningHome();
  const token = await plan(home, 'Edits');
  const edit = async (text) =>
    (await home.request('POST', '/api/queue/edit', { body: { token, id: 'gone', text } })).body.error.code;
  expect([await edit(long('late')), attachmentsOf(home)]).toEqual(['not_queued', []]);
  await home.reply(token, long('shared'));
  expect(await edit(long('shared'))).toBe('not_queued');
  expect((await home.messages(token)).at(-1).text).toBe(long('shared'));
});

test('of the reports to an ended session, only the one that is kept has a file', async () => {
  const home = await runningHome();
  const token = await plan(home, 'Reports');
  await end(home, token);
  for (const word of ['last', 'later', 'latest'])
    await home.request('POST', '/api/wait/poll', { body: { token, prompt: long(word) } });
  expect((await home.messages(token)).at(-1).text).toBe(long('last'));
  expect(attachmentsOf(home)).toEqual([token, expect.stringMatching(/\.txt$/)]);
});
