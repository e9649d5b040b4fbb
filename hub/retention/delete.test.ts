import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeFileAtomically } from '../../host/write-file.ts';
import { CATALOG } from '../capabilities.ts';
import { EventBus } from '../events.ts';
import { Loop } from '../sessions/loop.testing.ts';
import { combineHooks } from '../sessions/loop-hooks.ts';
import { DAY_MS } from './bounds.ts';
import { openDeletions } from './delete.ts';

/** Archived sessions that have not ended, each with a queued message, idle for 100 days. */
async function shelved(count) {
  const loop = await Loop.start();
  const home = mkdtempSync(join(tmpdir(), 'pchat-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const send = (token, text) => loop.sessions.replies.send({ token, text, source: 'script' });
  const archive = (token) => loop.sessions.registry.change(token, ({ session }) => (session.archived = true));
  const tokens = Array.from(
    { length: count },
    () => loop.sessions.registry.create({ title: 'Shelved' }).token,
  );
  for (const token of tokens) {
    archive(token);
    await send(token, 'walrus');
  }
  loop.clock.jump(100 * DAY_MS);
  const open = (onStop = () => {}) =>
    openDeletions({
      ...loop,
      catalog: CATALOG,
      home,
      onStop,
      events: new EventBus(),
      loopHooks: combineHooks([]),
    });
  return { loop, home, tokens, send, archive, open };
}

const tokensOf = (sessions) => sessions.map(({ token }) => token);
const everything = ({ platter }) => [...platter.files].flat().join('\n');
const queueOf = (loop, token) =>
  Object.values(loop.sessions.registry.get(token)?.queue ?? {}).map(({ message }) => message.text);

test('a session that gets a message while others are being deleted is spared', async () => {
  const { loop, tokens, send, open } = await shelved(21);
  const deletions = await open();
  const deleting = deletions.delete(deletions.olderThan(90));
  await send(tokens[20], 'just in time');
  expect(tokensOf(await deleting)).toEqual(tokens.slice(0, 20));
  expect(queueOf(loop, tokens[20])).toEqual(['walrus', 'just in time']);
});

test('of the old sessions that were shown, one written to or restored since is no longer old', async () => {
  const { loop, tokens, send, archive, open } = await shelved(4);
  await send(tokens[0], 'new');
  loop.sessions.registry.retire(tokens[1]);
  archive(tokens[1]);
  expect(tokensOf((await open()).olderThan(90, tokens.slice(0, 3)))).toEqual([tokens[2]]);
});

test.each([
  ['cut short', (text) => text.slice(0, -20)],
  ['not valid', (text) => text.replace('"dialogueState":"', '"dialogueState":"?')],
])('a retired record that is %s is copied aside when its session comes back', async (_, damage) => {
  const { loop, tokens, archive } = await shelved(1);
  loop.sessions.registry.retire(tokens[0]);
  await loop.store.compact();
  const name = `history/retired-${tokens[0]}.jsonl`;
  const damaged = damage(loop.platter.text(name));
  loop.platter.files.set(name, Buffer.from(damaged));
  archive(tokens[0]);
  await loop.store.compact();
  expect(loop.damaged.map((file) => loop.platter.text(file))).toEqual([damaged]);
});

test('a crash or a full disk at each write of retiring and reviving loses nothing', async () => {
  for (const fault of ['crash', 'full'])
    for (let writes = 0, finished = false; !finished; writes++) {
      const { loop, tokens, archive } = await shelved(1);
      const { disk, store, platter, sessions } = loop;
      await store.compact();
      disk.manual = true;
      const moving = async () => {
        sessions.registry.retire(tokens[0]);
        await store.compact();
        archive(tokens[0]);
        await store.compact();
      };
      moving().catch(() => {});
      const finishWrites = async (count) => {
        await new Promise(setImmediate);
        for (let done = 0; done < count && disk.busy; done++)
          await new Promise(setImmediate, disk.finishWrite());
      };
      await finishWrites(writes);
      finished = !disk.busy;
      platter.full = fault === 'full';
      if (platter.full) await finishWrites(100);
      expect(queueOf(loop, tokens[0])).toEqual(['walrus']);
      loop.crash(() => 0.5);
      platter.full = false;
      await loop.boot();
      expect([queueOf(loop, tokens[0]), loop.damaged], `${fault} ${writes}`).toEqual([['walrus'], []]);
    }
});

test('a deletion that the disk refuses leaves the session whole, and can be asked for again', async () => {
  const { loop, tokens, open } = await shelved(1);
  const deletions = await open();
  loop.sessions.registry.retire(tokens[0]);
  await loop.store.compact();
  loop.platter.full = true;
  await expect(deletions.delete(deletions.named(tokens))).rejects.toMatchObject({ code: 'disk_full' });
  loop.platter.full = false;
  await loop.store.compact();
  expect(queueOf(loop, tokens[0])).toEqual(['walrus']);
  await deletions.delete(deletions.named(tokens));
  expect(everything(loop)).not.toMatch(new RegExp(`walrus|${tokens[0]}`));
});

test('a hub that is stopping, as for a restore, leaves the files to the next start', async () => {
  const { loop, home, tokens, open } = await shelved(1);
  const image = join(home, 'attachments', tokens[0], `${'0'.repeat(24)}.png`);
  await writeFileAtomically(image, '');
  const stopping = await open((stop) => stop());
  await expect(stopping.delete(stopping.named(tokens))).rejects.toMatchObject({ code: 'stopping' });
  expect(existsSync(image)).toBe(true);
  loop.crash();
  await loop.boot();
  await (await open()).finish();
  expect(existsSync(image)).toBe(false);
});
