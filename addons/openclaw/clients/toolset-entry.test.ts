import { expect, test } from 'vitest';
import { changeFile } from '../../../clients/install/change-file.ts';
import { INSTALLERS } from '../../../clients/install/installers.ts';
import { scratchSite } from '../../../clients/install/site.testing.ts';
import { toolsetEntry } from './toolset-entry.ts';

test('a client that has only the toolset is not taken for a broken install', async () => {
  const site = scratchSite();
  for (const edit of INSTALLERS.flatMap((installer) => toolsetEntry(site, installer))) {
    const change = await changeFile(site, { client: '', edit, direction: 'install', newMode: 0o600 }, false);
    expect(change.action).toBe('create');
  }
  expect(await site.states()).toEqual(INSTALLERS.map(() => 'absent'));

  await site.install(INSTALLERS.map(({ client }) => client.id));
  expect(await site.states()).toEqual(INSTALLERS.map(() => 'installed'));
});
