import { fstatSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { format } from 'node:util';
import type { Command } from 'commander';
import { ApiError, codeOf, messageOf, wordError } from '../core/errors.ts';
import type { Language, Localized } from '../core/language.ts';
import { visibleText } from '../core/text/visible.ts';

export interface JsonOption {
  json?: boolean;
}

export const JSON_FLAG = ['--json', 'print one JSON object'] as const;

/** Much of what commands print comes from agents, files and strangers, and none of it may act on the terminal. */
export function makeConsoleSafe(): void {
  for (const level of ['log', 'warn', 'error'] as const) {
    const print = console[level];
    console[level] = (...parts: unknown[]) => print(visibleText(format(...parts)));
  }
}

/** Prints a long text as safely. A pipe may end in a terminal too, so only a file gets it byte for byte. */
export function printStream(text: Readable): Promise<void> {
  if (fstatSync(process.stdout.fd).isFile()) return pipeline(text, process.stdout);
  return pipeline(text.setEncoding('utf8'), visibleChunks, process.stdout);
}

async function* visibleChunks(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let held = '';
  for await (const chunk of chunks) {
    const text = held + chunk;
    // It may be the first half of a line end.
    held = text.endsWith('\r') ? '\r' : '';
    yield visibleText(text.slice(0, text.length - held.length));
  }
  yield visibleText(held);
}

/** Prints a command's result: as JSON for a script, or as `text` for a person. */
export function report(options: JsonOption, result: object, text: string): void {
  console.log(options.json ? JSON.stringify({ ok: true, ...result }) : text);
}

/** Like `report`, in the person's language. */
export async function tell(options: JsonOption, result: object, words: Localized): Promise<void> {
  report(options, result, words[await languageFor(options)]);
}

/** Shows what is about to happen, and asks. Undefined where there is nobody to ask. */
export async function confirm(
  { json }: JsonOption,
  preview: Localized,
  question: Localized,
): Promise<boolean | undefined> {
  if (json || !process.stdin.isTTY || !process.stdout.isTTY) return undefined;
  await tell({}, {}, preview);
  const prompts = await import('@clack/prompts');
  return (await prompts.confirm({ message: question[await languageFor({})], initialValue: false })) === true;
}

/** What a script reads never depends on the language. */
export async function languageFor({ json }: JsonOption): Promise<Language> {
  return json ? 'en' : (await import('./language.ts')).personsLanguage();
}

export async function reportFailure(error: unknown, command: Command): Promise<void> {
  const json = process.argv.includes('--json');
  if (json)
    console.log(
      JSON.stringify({ ok: false, error: { code: codeOf(error) ?? 'failed', message: messageOf(error) } }),
    );
  console.error(
    `pchat: ${wordError(error, await languageFor({ json }), (field) => typedAs(field, command))}`,
  );
  // The hub checks values for us, and a value that it calls malformed is wrong usage.
  process.exitCode = error instanceof ApiError && error.status === 400 ? 2 : 1;
}

/** The options and arguments that fill a field of another name. */
const TYPED_AS: Record<string, string> = {
  channel: 'slack',
  into: 'earlier',
  kinds: 'on',
  maxAtOnce: 'count',
  mcpServers: 'mcp',
  path: 'checklist',
  pr: 'github',
  prompt: 'task',
  repo: 'github',
  token: 'session',
};

/** The flag or the argument of `command` that a field of a request came from: `everyMs` is `--every`. */
function typedAs(field: string, command: Command): string | undefined {
  const stem = field.replace(/(Ms|Minutes|Days|s)$/, '');
  const names = [field, stem, `${field}Env`, TYPED_AS[field]];
  const options = command.options.filter((each) => !each.negate && names.includes(each.attributeName()));
  const option = options.find((each) => command.getOptionValueSource(each.attributeName())) ?? options[0];
  const argument = command.registeredArguments.find((each) => names.includes(each.name()));
  return option?.long ?? (argument && `<${argument.name()}>`);
}

/** An agent's text, made safe for one line of a terminal. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\s]+/gu, ' ').trim();
}

/** A label as a cell of a table. A Chinese character takes two columns. */
export function column(label: string, columns: number): string {
  return label.toLowerCase().padEnd(columns - (label.match(/\p{Script=Han}/gu)?.length ?? 0));
}
