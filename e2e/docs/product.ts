// What the product really has, asked of the product itself.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { globSync } from 'tinyglobby';
import { COMMANDS } from '../../cli/commands.ts';
import { setDistFolder } from '../../host/program.ts';
import { startHub } from '../../hub/lifecycle/start.ts';
import { TOOLSETS } from '../../mcp/toolsets.ts';
import { Home, PCHAT } from '../support/home.ts';
import { ROOT } from './pages.ts';

const SHIPPED = '{core,host,clients,hub,mcp,cli,renderer,electron,addons}/**/*.{ts,tsx}';
const TESTS = ['**/*.{test,testing}.ts'];

export const OUR_VARIABLE = /\b(?:PCHAT|CURSOR|OPENCLAW)_[A-Z_]*[A-Z]\b/g;
const READ_VARIABLE = /\benv\.([A-Z][A-Z_]+)\b|folderOf\(\w+, '([A-Z_]+)'/g;
/** Set by the system or a packager, and never by the user for our sake. */
const SYSTEM_VARIABLE =
  /^(PATH|HOME|USERPROFILE|SHELL|LANG|LC_\w+|\w*DISPLAY|SSH_\w+|WSL_\w+|\w*APPDATA|APP(DIR|IMAGE)|PORTABLE_\w+|ELECTRON_\w+)$/;

export function variablesIn(source) {
  const read = [...source.matchAll(READ_VARIABLE)].map(([, direct, asFolder]) => direct ?? asFolder);
  return [...(source.match(OUR_VARIABLE) ?? []), ...read].filter((name) => !SYSTEM_VARIABLE.test(name));
}

function sourceOf(patterns, ignore) {
  const files = globSync(patterns, { cwd: ROOT, ignore, dot: true });
  return files.map((file) => readFileSync(join(ROOT, file), 'utf8')).join('\n');
}

/** The real parser, with every action taken out. */
async function readCli() {
  const program = new Command('pchat').version('0').exitOverride();
  program.configureOutput({ writeOut() {}, writeErr() {} });
  for (const [name, load] of Object.entries(COMMANDS)) (await load())(program.command(name));
  const commands = new Map();
  const walk = (parent, path) => {
    for (const command of parent.createHelp().visibleCommands(parent)) {
      if (command.name() === 'help') continue;
      const words = [...path, command.name()];
      if (command.commands.length > 0) walk(command, words);
      else commands.set(words.join(' '), flagsOf(command.action(() => {})));
    }
  };
  walk(program, []);
  return { program, commands };
}

const flagsOf = (command) => command.options.filter(({ hidden }) => !hidden).map(({ long }) => long);

async function readHub() {
  const home = new Home();
  setDistFolder(PCHAT);
  const hub = await startHub({ env: home.env, host: 'headless' });
  try {
    const servers = Object.keys(TOOLSETS).map((name) => home.connect({ args: ['--toolset', name] }));
    const lists = await Promise.all(servers.map(async (server) => (await server).request('tools/list')));
    return { routes: hub.api.routes, tools: lists.flatMap(({ tools }) => tools) };
  } finally {
    await hub.stop('quit');
    await home.dispose();
  }
}

export async function readProduct() {
  const shipped = sourceOf(SHIPPED, TESTS);
  const tooling = sourceOf(
    ['{build,e2e,.github}/**/*.{ts,mjs,yml}', '*.{ts,yml}', 'hub/**/*.test.ts', '{core,hub}/**/*.testing.ts'],
    ['e2e/docs/**'],
  );
  // As `parseArgs` declares them.
  const scriptFlags = [...tooling.matchAll(/(\w+): \{ type: '(?:boolean|string)'/g)].map(
    ([, name]) => `--${name}`,
  );
  return {
    ...(await readCli()),
    ...(await readHub()),
    scripts: Object.keys(JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).scripts),
    shipped,
    variables: variablesIn(shipped),
    words: new Set([...`${shipped}\n${tooling}`.match(/--[a-z][\w-]*|\w+/g), ...scriptFlags]),
  };
}

/** As the manual writes it: `POST /api/triggers/ID/events`. */
export const routeName = ({ method, path }) =>
  `${method} ${path.replace(/:(\w+)/g, (_, name) => name.toUpperCase())}`;
