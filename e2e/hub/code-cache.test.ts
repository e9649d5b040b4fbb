import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { emptyHome } from '../support/fixtures.ts';
import { copyBuild } from '../support/home.ts';

test('a hub keeps its compiled code, which is never run once it or its source has changed', async () => {
  const home = emptyHome();
  const dist = join(home.root, 'dist');
  copyBuild(dist);
  home.program = join(dist, 'pchat.cjs');
  const [source, cache] = [join(dist, 'cli.cjs'), join(dist, 'cli.cache')];
  await home.startHub();
  await expect.poll(() => existsSync(cache)).toBe(true);

  /** Keeps the length, which is all that V8 would notice. */
  const reword = (file) =>
    writeFileSync(
      file,
      readFileSync(file, 'latin1').replace('show the hub and', 'SHOW THE HUB AND'),
      'latin1',
    );
  const help = async () => (await home.run(['--help'])).stdout;
  const whole = readFileSync(cache);
  reword(cache);
  expect(readFileSync(cache).equals(whole)).toBe(false);
  expect(await help()).toContain('show the hub and');

  writeFileSync(cache, whole);
  reword(source);
  expect(await help()).toContain('SHOW THE HUB AND');
});
