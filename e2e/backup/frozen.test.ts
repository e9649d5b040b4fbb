import { readdirSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { manifestOfArchive } from '../../hub/backup/archive.ts';
import { emptyHome } from '../support/fixtures.ts';
import { clockOf, expectWhole, FROZEN_HOMES, frozenHome } from './frozen.ts';
import { backUp, pchat } from './support.ts';

const FILES = join(import.meta.dirname, 'files');

async function restored(file) {
  const home = emptyHome();
  const { steps } = await pchat(home, ['restore', file]);
  expect(steps.join()).not.toContain('snapshot');
  return home;
}

test.each(FROZEN_HOMES)(
  'the frozen home %s comes through a backup whole, and contacts no one',
  async (name) => {
    const { home, contacts } = await frozenHome(name);
    await expectWhole(await restored(await backUp(home)), name, home.root);
    expect(contacts).toEqual([]);
  },
);

test("a GitHub token that an earlier release kept is noted, and once lost is not replaced by the person's", async () => {
  const { home, contacts } = await frozenHome('format-1b');
  await home.startHub(clockOf('format-1b'));
  const polling = async () =>
    (await home.get('/api/triggers')).triggers.find(({ source }) => source.via === 'poll');
  const { id } = await polling();
  await home.post('/api/triggers/edit', { id, paused: false });
  await home.killHub();
  rmSync(join(home.folder, 'secrets/triggers', `${id}.json`));
  await home.startHub(clockOf('format-1b'));
  expect((await polling()).problem).toContain('--token-env');
  expect(contacts.filter(({ headers }) => !headers.authorization)).toEqual([]);
});

// If one no longer restores whole, add a migration: never edit the file.
test.each(readdirSync(FILES))(
  'the backup %s, which an earlier version wrote, restores whole',
  async (file) => {
    const root = posix.dirname((await manifestOfArchive(join(FILES, file))).home);
    await expectWhole(await restored(join(FILES, file)), file.replace('.tar.gz', ''), root);
  },
);
