import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { askShell } from './user-path.ts';

function desktop(profile) {
  const HOME = mkdtempSync(join(tmpdir(), 'pchat-path-'));
  onTestFinished(() => rmSync(HOME, { recursive: true }));
  writeFileSync(join(HOME, '.profile'), profile);
  return { HOME, SHELL: '/bin/sh', PATH: '/usr/bin:/bin:/only/ours' };
}

describe.skipIf(process.platform === 'win32')('the login shell', { timeout: 30_000 }, () => {
  test('gives what the profile exports, whatever else that prints', async () => {
    const env = desktop('echo Welcome; export PATH="/我的 nvm/bin:/usr/bin" KEY="a=b\nC=d"');
    const { variables } = await askShell(env, 20_000);
    expect(variables).toMatchObject({ PATH: '/我的 nvm/bin:/usr/bin', KEY: 'a=b\nC=d' });
    for (const name of ['C', 'PWD', 'DISABLE_AUTO_UPDATE']) expect(variables).not.toHaveProperty(name);
  });

  test('is told of when it hangs or is missing', async () => {
    const env = desktop('sleep 600');
    expect((await askShell(env, 200)).problem.en).toBe('/bin/sh took over 0.2 s');
    const missing = await askShell({ ...env, SHELL: '/no/shell' }, 20_000);
    expect(missing.problem.en).toBe('/no/shell could not be started');
  });
});
