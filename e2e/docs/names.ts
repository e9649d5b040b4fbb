// Each check lists what a page names and the product does not have.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { toString as textOf } from 'mdast-util-to-string';
import { parse } from 'shell-quote';
import { vi } from 'vitest';
import { routeName } from '../../build/reference.ts';
import { nodesIn, ROOT, spansIn } from './pages.ts';
import { OUR_VARIABLE } from './product.ts';

const IDENTIFIER = /^(--[a-z][\w-]*|[a-z]+[A-Z]\w*|[A-Za-z]+_\w+)(?=$|[?= ])/;
const SOURCE_PATH =
  /^(core|host|clients|hub|mcp|cli|renderer|electron|addons|build|e2e|docs|\.ci)\/[\w./-]*$/;
/** Other programs' names, and one that our code puts together from two parts. */
const NOT_IN_SOURCE = [
  'ELECTRON_MIRROR',
  'HTTP_PROXY',
  '--noproxy',
  'max_tokens',
  'OPENCLAW_GATEWAY_PASSWORD',
];

/** The arguments of each `pchat` in a script, also inside `$(…)`. */
function pchatCallsIn(script) {
  const lines = script.replaceAll('\\\n', ' ').split('\n');
  const calls = lines.flatMap((line) => [...line.matchAll(/(?:^|\$\(|[&|;] )pchat (?=(.*))/g)]);
  return calls.map(([, rest]) => {
    // Only a # that starts a word begins a comment.
    const words = parse(rest.replace(/(?<=\S)#/g, '\\#'), (name) => `$${name}`);
    const end = words.findIndex((word) => word.op !== 'glob' && typeof word !== 'string');
    return words.slice(0, end < 0 ? undefined : end).map((word) => word.pattern ?? word);
  });
}

/** A whole command line must get through the real parser. */
function lineFault(program, args) {
  // The parser wants the variable that holds a secret to be set.
  for (const [at, flag] of args.entries()) if (/^--\w+-env$/.test(flag)) vi.stubEnv(args[at + 1], 'secret');
  try {
    program.parse(args, { from: 'user' });
  } catch (error) {
    if (error.exitCode !== 0) return error.message;
  } finally {
    vi.unstubAllEnvs();
  }
}

/** In a sentence, a command may lack its arguments. */
function mentionFault(program, args) {
  let command = program;
  for (const word of args) {
    if (command.commands.length === 0 || !/^[a-z][a-z-]*$/.test(word)) break;
    command = command.commands.find((each) => each.name() === word);
    if (!command) return `unknown command '${word}'`;
  }
  const options = [command, ...command.commands].flatMap((each) => each.createHelp().visibleOptions(each));
  const flags = args.filter((word) => /^--?[a-z]/.test(word));
  const unknown = flags.find((flag) => !options.some(({ long, short }) => [long, short].includes(flag)));
  return unknown && `unknown option '${unknown}'`;
}

export function commandLineFaults(page, { program }) {
  const faultsIn = (texts, judge) =>
    texts.flatMap(pchatCallsIn).flatMap((args) => {
      const fault = judge(program, args);
      return fault ? [`pchat ${args.join(' ')}: ${fault}`] : [];
    });
  const scripts = page.shellBlocks.map(({ script }) => script);
  return [...faultsIn(scripts, lineFault), ...faultsIn(page.spans, mentionFault)];
}

export function nameFaults(page, { words, routes, scripts }) {
  const ofOlderTools = page.rows('you had').flatMap((cells) => spansIn(cells[0]));
  const spans = page.spans.filter((span) => !ofOlderTools.includes(span));
  const code = [...spans, ...page.shellBlocks.map(({ script }) => script)].join('\n');
  const found = (pattern) => [...code.matchAll(pattern)].map(([whole, part]) => part ?? whole);

  const names = [...spans.flatMap((span) => IDENTIFIER.exec(span)?.[1] ?? []), ...found(OUR_VARIABLE)];
  const isRoute = (name) => routes.some((route) => ` ${routeName(route)}`.endsWith(` ${name}`));
  return [
    ...[...new Set(names)].filter((name) => !words.has(name) && !NOT_IN_SOURCE.includes(name)),
    ...found(/(?:(?:GET|POST) |(?<!\w\/?)|(?<=\d))\/api\/[\w/-]*\w(?![\w/-])/g).filter(
      (name) => !isRoute(name),
    ),
    ...found(/npm run ([\w:-]+)/g).filter((name) => !scripts.includes(name)),
    ...spans.filter((span) => SOURCE_PATH.test(span) && !existsSync(join(ROOT, span))),
  ].map((name) => `${name} is not real`);
}

/** The Chinese guide keeps bold for what the panel shows. */
export function labelFaults(page, { shipped }) {
  const labels = nodesIn(page.tree, 'strong').map((node) => textOf(node));
  const unclosed = nodesIn(page.tree, 'text').filter(({ value }) => value.includes('**'));
  return [
    ...labels
      .filter((label) => !shipped.includes(`'${label}'`))
      .map((label) => `${label} is not in the panel`),
    ...unclosed.map(({ value }) => `bold does not close in ${value}`),
  ];
}
