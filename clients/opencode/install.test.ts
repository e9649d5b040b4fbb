import { describe, expect, test } from 'vitest';
import { scratchMachine } from '../install/machine.testing.ts';

const FOLDER = '.config/opencode';
const LOADER = `${FOLDER}/plugins/persistent-chat.js`;
const npmFilesOf = (machine) => Object.keys(machine.files()).filter((path) => path.endsWith('.npmrc'));

test("a plugin of the person's under our name is left alone", async () => {
  const machine = scratchMachine({ [LOADER]: 'export const Mine = () => ({});' });
  const { changes } = await machine.install(['opencode']);
  expect(changes.filter(({ action }) => action === 'skipped')).toMatchObject([
    { details: ['it is not our plugin'] },
  ]);
  await machine.uninstall(['opencode']);
  expect(machine.files()).toEqual({ [LOADER]: 'export const Mine = () => ({});' });
});

describe('npm is kept from retrying', () => {
  test('in each config folder that lacks its package, and in no other', async () => {
    const files = {
      [`${FOLDER}/node_modules/@opencode-ai/plugin/package.json`]: '{}',
      '.opencode/bin/opencode': '',
      'moved/opencode.json': '{}',
      'project/.opencode/agents/review.md': '',
      'plain/README.md': '',
    };
    const machine = scratchMachine(files, { OPENCODE_CONFIG_DIR: 'moved' });
    await machine.install(['opencode'], ['project', 'plain']);
    expect(npmFilesOf(machine)).toEqual(['.opencode/.npmrc', 'moved/.npmrc', 'project/.opencode/.npmrc']);
    await machine.uninstall();
    expect(machine.files()).toEqual(files);
  });

  test.each(['fetch-retries=4', 'fetch-retries=0\n', '\uFEFF; Mine.\r\nfetch-retries=4\r\n'])(
    "ahead of the person's own settings, which win and come back: %j",
    async (own) => {
      const path = `${FOLDER}/.npmrc`;
      const machine = scratchMachine({ [path]: own });
      await machine.install(['opencode']);
      expect(machine.read(path)).toMatch(/^\uFEFF?; persistent-chat.*\r?\nfetch-retries=0/);
      expect(machine.read(path).endsWith(own.replace('\uFEFF', ''))).toBe(true);
      machine.write(path, `${machine.read(path)}\nlater=1`);
      await machine.uninstall(['opencode']);
      expect(machine.read(path)).toBe(`${own}\nlater=1`);
    },
  );

  test('and what OpenCode has since written into package.json stays', async () => {
    const machine = scratchMachine();
    await machine.install(['opencode']);
    machine.write(`${FOLDER}/package.json`, '{"dependencies": {"@opencode-ai/plugin": "1"}}');
    await machine.uninstall(['opencode']);
    expect(Object.keys(machine.files())).toEqual([`${FOLDER}/package.json`]);
  });
});
