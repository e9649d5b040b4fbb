import { expect, test } from 'vitest';
import { changeFile } from '../../../clients/install/change-file.ts';
import { INSTALLERS } from '../../../clients/install/installers.ts';
import { scratchMachine } from '../../../clients/install/machine.testing.ts';
import { toolsetEntry } from './toolset-entry.ts';

test('a client that has only the toolset is not taken for a broken install', async () => {
  const machine = scratchMachine();
  for (const edit of INSTALLERS.flatMap((installer) => toolsetEntry(machine, installer))) {
    const change = await changeFile(
      machine,
      { client: '', edit, direction: 'install', newMode: 0o600 },
      false,
    );
    expect(change.action).toBe('create');
  }
  expect(await machine.states()).toEqual(INSTALLERS.map(() => 'absent'));

  await machine.install(INSTALLERS.map(({ client }) => client.id));
  expect(await machine.states()).toEqual(INSTALLERS.map(() => 'installed'));
});
