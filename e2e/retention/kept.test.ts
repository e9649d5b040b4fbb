import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runningHome } from '../support/fixtures.ts';
import { write } from '../triggers/git.ts';

test('the same damage is kept once, and the doctor gives the size of what is kept until it is removed', async () => {
  const home = await runningHome();
  const [damaged, replaced] = ['data/damaged', 'replaced'].map((name) => join(home.folder, name));
  const told = async () =>
    (await home.post('/api/setup/doctor')).checks
      .filter(({ id }) => id === 'damaged' || id === 'replaced')
      .map(({ result, detail }) => `${result}: ${detail}`);
  for (const _ of ['once', 'again']) {
    await home.killHub();
    writeFileSync(join(home.folder, 'data/state.json'), '?'.repeat(3000));
    await home.startHub();
  }
  expect(readdirSync(damaged).filter((name) => name.endsWith('state.json'))).toHaveLength(1);
  for (const name of ['a/data/state.json', 'b/attachments/c/.d']) write(replaced, name, 'x'.repeat(600_000));
  expect(await told()).toEqual([`warn: ${damaged} holds 3 kB.`, `warn: ${replaced} holds 1.2 MB.`]);
  for (const folder of [damaged, replaced]) rmSync(folder, { recursive: true });
  expect(await told()).toEqual([]);
});
