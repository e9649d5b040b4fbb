import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { setDistFolder } from '../../host/program.ts';
import { jsonc } from './formats/jsonc.ts';
import { install } from './install.ts';
import { INSTALLERS } from './installers.ts';
import { describeClient } from './status.ts';
import { uninstall } from './uninstall.ts';

/** A person's home that holds `files`. Paths are relative to it, in `env` too. */
export function scratchMachine(files = {}, env = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'pchat-site-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  setDistFolder(join(root, 'dist', 'cli.cjs'));
  mkdirSync(join(root, 'dist'));
  writeFileSync(join(root, 'dist', 'opencode-plugin.mjs'), '// The plugin.');
  const [userHome, home] = [join(root, 'user'), join(root, 'data')];
  const at = (path) => join(userHome, path);
  const variables = Object.entries({ PATH: 'bin', ...env }).map(([name, path]) => [name, at(path)]);
  const machine = {
    env: Object.fromEntries(variables),
    platform: 'linux',
    userHome,
    home,
    language: 'en',
    toolsets: [],
    serverEnv: {},
  };

  const read = (path) => readFileSync(at(path), 'utf8');
  const write = (path, content) => {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), content);
  };
  const entries = () =>
    readdirSync(userHome, { recursive: true })
      .map((path) => path.replaceAll('\\', '/'))
      .sort();
  mkdirSync(userHome);
  for (const [path, content] of Object.entries(files)) write(path, content);

  return {
    ...machine,
    read,
    write,
    entries,
    json: (path) => jsonc.parse(read(path)),
    files: () =>
      Object.fromEntries(
        entries()
          .filter((path) => statSync(at(path)).isFile())
          .map((path) => [path, read(path)]),
      ),
    install: (clients = [], projects = [], { dryRun = false, ...overrides } = {}) =>
      install({ ...machine, ...overrides }, { clients, projects: projects.map(at), dryRun }),
    uninstall: (clients = [], projects = []) =>
      uninstall(machine, { clients, projects: projects.map(at), dryRun: false }),
    states: () =>
      Promise.all(INSTALLERS.map(async (installer) => (await describeClient(machine, installer)).state)),
  };
}
