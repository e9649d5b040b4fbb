import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { expect, test } from 'vitest';
import { message } from '../../core/session/message.ts';
import { session } from '../../core/session/session.ts';
import { homePaths } from '../../host/home.ts';
import { filesIn } from './support.ts';

const ROOT = join(import.meta.dirname, '../..');
const read = (...path) => readFileSync(join(ROOT, ...path), 'utf8');
const page = read('docs/storage.md');
const homes = readdirSync(join(ROOT, 'e2e/retention/homes')).map((name) =>
  JSON.parse(read('e2e/retention/homes', name, 'expected.json')),
);

const sources = filesIn(join(ROOT, 'hub')).filter((name) => !/\.test(ing)?\.ts$/.test(name));
const openings = sources.flatMap((name) => [
  ...read('hub', name).matchAll(/\.table(?:<.*?>)?\(\s*([^,]*),/g),
]);
const tables = [...new Set(openings.map(([, name]) => name.replaceAll("'", '')))].sort();
const lineOf = (name) => page.split('\n').find((line) => line.startsWith(`| \`${name}\` |`)) ?? '';
const unnamedIn = (text, fields) => fields.filter((field) => !new RegExp(`\`${field}\\??\``).test(text));

test('the page lists exactly the tables that the hub opens', () => {
  const section = page.slice(page.indexOf('## Tables'), page.indexOf('## Logs'));
  expect([...section.matchAll(/^\| `(\w+)` \|/gm)].map(([, name]) => name).sort()).toEqual(tables);
});

test('the page names the fields of records, and what is in the home', () => {
  expect(unnamedIn(lineOf('sessions'), Object.keys(session.shape))).toEqual([]);
  expect(unnamedIn(`${lineOf('TOKEN')} \`at\``, Object.keys(message.shape))).toEqual([]);
  for (const table of tables.filter((name) => !['settings', 'transcripts', 'attachments'].includes(name))) {
    const rows = homes.flatMap(({ rows }) => Object.values(rows[table] ?? {}));
    expect(unnamedIn(lineOf(table), rows.flatMap(Object.keys)), table).toEqual([]);
  }
  const names = Object.values(homePaths(ROOT)).map((path) => relative(ROOT, path).split(sep)[0]);
  expect(names.filter((name) => !page.includes(`\`${name}`))).toEqual([]);
});

test('the frozen homes have a row of every table, and a message of every source and state', () => {
  expect(tables.filter((name) => !homes.some(({ rows }) => Object.keys(rows[name] ?? {}).length))).toEqual(
    [],
  );
  const messages = homes.flatMap(({ answers }) =>
    Object.values(answers).flatMap((answer) => answer.messages ?? []),
  );
  for (const field of ['source', 'state'])
    expect(new Set(messages.map((each) => each[field]))).toEqual(new Set(message.shape[field].options));
});
