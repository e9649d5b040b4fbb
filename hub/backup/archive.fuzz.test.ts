import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { pack } from 'tar-stream';
import { describe, expect, test } from 'vitest';
import { ApiError } from '../../core/errors.ts';
import { fuzz, mutated, reshaped, SEARCH } from '../../core/fuzz.testing.ts';
import { archiveSource } from './archive.ts';
import { contentsOf, openStore, restore, scratchFolder } from './homes.testing.ts';

const TOKEN = 'ct_00000000';
/** Each entry of a backup, with the JSON on each of its lines. */
const ENTRIES = {
  'persistent-chat-backup.json': [
    { layout: 1, format: 1, version: '2', createdAt: 1, home: '/old', historySeq: 2 },
  ],
  'tables/sessions/000001.jsonl': [
    [TOKEN, { token: TOKEN, title: '标题', queue: { a: { message: { id: 'a' } } } }],
  ],
  'tables/triggers/000001.jsonl': [['tr_1', { name: 'a', paused: false, source: { type: 'webhook' } }]],
  'tables/runs/000001.jsonl': [['r', { token: TOKEN, state: 'working', lease: { cwd: '/old/worktrees/r' } }]],
  'tables/settings/000001.jsonl': [['general', { language: 'zh' }]],
  [`logs/${TOKEN}/000001.jsonl`]: [1, 2].map((seq) => ({ seq, text: '字' })),
  [`files/attachments/${TOKEN}/ab.txt`]: ['text'],
  'end.json': [{ entries: 6 }],
};

async function archiveOf(entries) {
  const tar = pack();
  for (const [name, lines] of entries)
    tar.entry(
      { name, mtime: new Date(0) },
      [lines]
        .flat()
        .map((line) => `${JSON.stringify(line)}\n`)
        .join(''),
    );
  tar.finalize();
  return gzipSync(await buffer(tar));
}

/** Restores into a new home, and gives what that then holds, or nothing after a refusal that left it empty. */
async function restored(bytes) {
  const folder = scratchFolder();
  const [file, home] = [join(folder, 'backup'), join(folder, 'home')];
  writeFileSync(file, bytes);
  const done = await restore(home, archiveSource(file), async () => {}).catch((error) => {
    if (!(error instanceof ApiError)) throw error;
    expect(readdirSync(home)).toEqual(['locks']);
  });
  expect(readdirSync(folder)).toEqual(['backup', 'home']);
  if (!done) return undefined;
  await (await openStore(home)).close();
  return contentsOf(home);
}

const whole = await archiveOf(Object.entries(ENTRIES));

describe('a backup file', SEARCH, () => {
  test('with a changed byte or a missing end is refused, unless it still says the same', async () => {
    const { logs } = await restored(whole);
    const damage = fc.noBias(fc.tuple(fc.nat(whole.length - 1), fc.option(fc.nat(255), { freq: 3 })));
    const holds = async ([at, byte]) => {
      const bytes = byte === null ? whole.subarray(0, at) : whole.with(at, byte);
      expect((await restored(bytes))?.logs ?? logs).toEqual(logs);
    };
    await fuzz(damage, holds, { runs: 15 });
  });

  test('with any tar inside is refused, or gives a home that opens', () =>
    fuzz(mutated(gunzipSync(whole).toString()), (tar) => restored(gzipSync(tar)), { runs: 10 }));

  test('with records of any shape is refused, or gives a home that opens', () =>
    fuzz(
      reshaped(fc.constant(ENTRIES)),
      async (entries) => restored(await archiveOf(Object.entries(entries))),
      {
        runs: 20,
      },
    ));

  test('with a counter that the store would not take is refused', async () => {
    const [[name, [about]], ...rest] = Object.entries(ENTRIES);
    expect(
      await restored(await archiveOf([[name, [{ ...about, historySeq: 0.5 }]], ...rest])),
    ).toBeUndefined();
  });

  test('with any name for an entry writes nothing outside the home', () => {
    // No name has more than two steps up, so even one that was obeyed would stay inside the scratch folder.
    const names = mutated('files/playbooks/a/b.md', 'files/../../a.md', 'logs/%2E%2E%2Fa/1.jsonl').filter(
      (name) => name.split(/\.\.|%2E%2E/).length <= (name.includes('%') ? 2 : 3),
    );
    const holds = async (name) =>
      restored(await archiveOf(Object.entries(ENTRIES).with(6, [name, [{ seq: 1 }]])));
    return fuzz(names, holds, { runs: 15 });
  });
});
