import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { emptyHome, runningHome } from '../support/fixtures.ts';
import { addReleasedInstall } from './released-install.ts';

const outdatedIn = async (home) => (await home.get('/api/setup/outdated')).clients.map(({ id }) => id);
const edit = (path, change) => writeFileSync(path, change(readFileSync(path, 'utf8')));

test.skipIf(process.platform !== 'linux')(
  'an install of the last release is found out of date, and a bare "pchat install" updates all of it',
  async () => {
    const home = await runningHome();
    addReleasedInstall(home);
    const [rule, removedRule] = ['.cursor/rules/persistent-chat.mdc', 'GEMINI.md'].map((name) =>
      join(home.root, 'app', name),
    );
    edit(rule, (text) => text.replace('Do the work.', 'An older wording.'));
    rmSync(removedRule);

    expect(await outdatedIn(home)).toEqual(
      expect.arrayContaining(['cursor', 'claude', 'codex', 'gemini', 'opencode']),
    );
    expect((await home.run(['doctor'])).stdout).toMatch(/FAIL {2}Codex: hooks.*\n +→ .*pchat install codex/);

    const { code, stdout } = await home.run(['install']);
    expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringMatching(/Codex.*trust them again/) });
    expect(await outdatedIn(home)).toEqual([]);
    expect(readFileSync(rule, 'utf8')).toContain('Do the work.');
    expect(() => readFileSync(removedRule)).toThrow('ENOENT');

    // No handler of the old install is left beside the new ones.
    const fresh = emptyHome();
    await fresh.run(['install', 'claude', 'codex', 'cursor', 'gemini']);
    for (const name of ['.claude/settings', '.codex/hooks', '.cursor/hooks', '.gemini/settings']) {
      const hooksIn = ({ root }) =>
        JSON.parse(readFileSync(join(root, `${name}.json`), 'utf8').replaceAll(root, '~')).hooks;
      expect(hooksIn(home)).toEqual(hooksIn(fresh));
    }
  },
);

test('a hub does not offer to take over what was installed for another data folder', async () => {
  const home = await runningHome();
  await home.run(['install', 'cursor'], { env: { PCHAT_HOME: join(home.root, 'other') } });
  expect(await outdatedIn(home)).toEqual([]);
});
