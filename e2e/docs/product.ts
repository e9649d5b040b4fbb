// What the product really has, asked of the product itself.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { globSync } from 'tinyglobby';
import { toolsFor } from '../../addons/openclaw/mcp/definitions.ts';
import { TERMINAL_TOOLS } from '../../addons/terminals/mcp/definitions.ts';
import { readProgram, readRoutes } from '../../build/reference.ts';
import { CHAT_TOOL_DEFINITIONS } from '../../mcp/chat/definitions.ts';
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
async function readParser() {
  const program = await readProgram(new Command().configureOutput({ writeOut() {}, writeErr() {} }));
  const disarm = (command) =>
    command.commands.length > 0 ? command.commands.forEach(disarm) : command.action(() => {});
  disarm(program);
  return program;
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
    program: await readParser(),
    routes: await readRoutes(),
    tools: [
      ...CHAT_TOOL_DEFINITIONS,
      ...TERMINAL_TOOLS,
      ...toolsFor({ tools: [], skills: [], problems: [] }, 'en'),
    ],
    scripts: Object.keys(JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).scripts),
    shipped,
    variables: variablesIn(shipped),
    words: new Set([...`${shipped}\n${tooling}`.match(/--[a-z][\w-]*|\w+/g), ...scriptFlags]),
  };
}
