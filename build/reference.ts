// The generated parts of docs/reference.md. What a thing is for comes from its help text or its doc comment.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Command, type Option } from 'commander';
import { globSync } from 'tinyglobby';
import * as z from 'zod';
import { DEFAULT_BRAIN_SETTINGS } from '../addons/brain/core/api.ts';
import { TERMINAL_LIMITS } from '../addons/terminals/core/api.ts';
import { COMMANDS } from '../cli/commands.ts';
import { defineProgram } from '../cli/program.ts';
import type { Route } from '../core/api/route.ts';
import { LIMITS } from '../core/limits.ts';
import { DEFAULT_SETTINGS } from '../core/settings.ts';
import { DEVICE_ROUTES } from '../hub/devices/port.ts';

const ROOT = new URL('..', import.meta.url);
const DOC_COMMENT = String.raw`/\*\*((?:(?!\*/)[^])*)\*/\s*`;

const read = (file: string): string => readFileSync(new URL(file, ROOT), 'utf8');
const code = (text: string): string => `\`${text}\``;
const oneLine = (text: string): string => text.replace(/\s*\n(\s*\*)?\s*/g, ' ').trim();

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(head), `|${'---|'.repeat(head.length)}`, ...rows.map(line)].join('\n');
}

function commentOn(file: string, declaration: string): string {
  const comment = new RegExp(DOC_COMMENT + declaration).exec(read(file))?.[1];
  if (!comment) throw new Error(`${file}: "${declaration}" needs a doc comment, for docs/reference.md.`);
  return oneLine(comment);
}

export const readProgram = (program = new Command()): Promise<Command> =>
  defineProgram(program, 'en', Object.keys(COMMANDS));

/** A command with its subcommands, and one table of their options. */
function commandSection(command: Command): string {
  const help = command.createHelp();
  const plain = (text: string) => oneLine(text).replace(/[<*_]/g, '\\$&');
  const subcommands = help.visibleCommands(command).filter((each) => each.name() !== 'help');
  const leaves = subcommands.length > 0 ? subcommands : [command];
  const usages = leaves.map((leaf) => {
    const usage = help.commandUsage(leaf).replace(' [options]', '');
    const described = leaf.registeredArguments.filter(({ description }) => description);
    const notes = described.map(
      (each) => `\n  - ${code(each.name())}: ${plain(help.argumentDescription(each))}`,
    );
    return `- ${code(usage)}: ${plain(leaf.description())}${notes.join('')}`;
  });
  const rows = new Map<string, { option: Option; takers: string[] }>();
  for (const leaf of leaves)
    for (const option of leaf.options.filter(({ hidden, long }) => !hidden && long !== '--json')) {
      const key = option.flags + help.optionDescription(option);
      rows.set(key, { option, takers: [...(rows.get(key)?.takers ?? []), leaf.name()] });
    }
  const ofGroup = (cell: string) => (subcommands.length > 0 ? [cell] : []);
  const options = [...rows.values()].map(({ option, takers }) => [
    code(option.flags),
    ...ofGroup(takers.join(', ')),
    plain(help.optionDescription(option)),
  ]);
  const optionTable = options.length > 0 ? [table(['option', ...ofGroup('of'), ''], options)] : [];
  return [`### pchat ${command.name()}`, usages.join('\n'), ...optionTable].join('\n\n');
}

function settingTable(file: string, defaults: object): string {
  const rows = Object.entries(defaults).map(([name, value]) => [
    code(name),
    code((typeof value === 'string' && value) || JSON.stringify(value)),
    commentOn(file, `${name}:`),
  ]);
  return table(['setting', 'default', ''], rows);
}

function limitTable(file: string, limits: Record<string, number>): string {
  const amount = (name: string, value: number): string => {
    const units: [RegExp, number, string][] = [
      [/Bytes$/, 1024 ** 2, ' MiB'],
      [/Bytes$/, 1024, ' KiB'],
      [/Bytes$/, 1, ' bytes'],
      [/Ms$/, 3_600_000, ' h'],
      [/Ms$/, 1, ' ms'],
      [/Pixels$/, 1, ' px'],
    ];
    const fitting = units.find(
      ([kind, size]) => kind.test(name) && value >= size && value % (size / 4) === 0,
    );
    const [, size = 1, unit = ''] = fitting ?? [];
    return (value / size).toLocaleString('en') + unit;
  };
  const rows = Object.entries(limits).map(([name, value]) => [
    amount(name, value),
    commentOn(file, `${name}:`),
  ]);
  return table(['limit', 'of'], rows);
}

type Declared = Route & { file: string; name: string };

export async function readRoutes(): Promise<Declared[]> {
  const files = globSync(['core/api/*.ts', 'addons/*/core/api.ts', '!**/*.test.ts'], {
    cwd: fileURLToPath(ROOT),
  });
  const routes: Declared[] = [];
  for (const file of files)
    for (const [name, value] of Object.entries<Route>(await import(new URL(file, ROOT).href)))
      if (value.access) routes.push({ ...value, file, name });
  const order = ({ path, method }: Route) => `${path} ${method}`;
  return routes.sort((a, b) => (order(a) < order(b) ? -1 : 1));
}

/** As the manual writes it: `POST /api/triggers/ID/events`. */
export const routeName = ({ method, path }: Route): string =>
  `${method} ${path.replace(/:(\w+)/g, (_, name: string) => name.toUpperCase())}`;

function routeRow(route: Declared): string[] {
  const { file, name, input } = route;
  const { properties = {}, required = [] } = z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' });
  const fields = Object.entries(properties).map(([field, schema]) => {
    const fallback =
      typeof schema === 'object' && typeof schema.default === 'number' ? ` (${schema.default})` : '';
    return code(required.includes(field) ? field : `${field}?`) + fallback;
  });
  const type = new RegExp(String.raw`const ${name} = \w+(?:<([^]*?)>)?\(`).exec(read(file))?.[1] ?? 'object';
  const answer = type === 'object' ? '' : code(oneLine(type.replace(new RegExp(DOC_COMMENT, 'g'), '')));
  const purpose = commentOn(file, `export const ${name} =`);
  return [`[${code(routeName(route))}](../${file})`, fields.join(', '), answer, purpose];
}

/** The page, with all between each `<!-- generated: PART -->` and its `<!-- end -->` made afresh. */
export async function generateReference(page: string): Promise<string> {
  const routes = await readRoutes();
  const isOurs = ({ path }: Route) => path.startsWith('/api/agent/');
  const names = (some: Route[]) => some.map((route) => code(routeName(route))).join(', ');
  const routeTable = (access: Route['access']) =>
    table(
      ['route', 'input', 'answer', ''],
      routes.filter((route) => route.access === access && !isOurs(route)).map(routeRow),
    );
  const parts: Record<string, string> = {
    commands: (await readProgram()).commands.map(commandSection).join('\n\n'),
    settings: settingTable('core/settings.ts', DEFAULT_SETTINGS),
    'endpoint settings': settingTable('addons/brain/core/api.ts', DEFAULT_BRAIN_SETTINGS),
    'open routes': routeTable('open'),
    'token routes': routeTable('token'),
    'signature routes': routeTable('signature'),
    'key routes': routeTable('key'),
    'our routes': names(routes.filter(isOurs)),
    'device routes': names(DEVICE_ROUTES),
    limits: limitTable('core/limits.ts', LIMITS),
    'terminal limits': limitTable('addons/terminals/core/api.ts', TERMINAL_LIMITS),
  };
  return Object.entries(parts).reduce((text, [name, part]) => {
    const place = new RegExp(`(<!-- generated: ${name} -->)[^]*?(<!-- end -->)`);
    if (!place.test(text)) throw new Error(`docs/reference.md has no place for the ${name}.`);
    return text.replace(place, (_, start: string, end: string) => `${start}\n\n${part}\n\n${end}`);
  }, page);
}
