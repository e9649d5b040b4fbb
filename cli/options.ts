// Reading a command line: its subcommands, and how the text of an option or an argument becomes a value.
import { type Command, InvalidArgumentError } from 'commander';
import { ApiError } from '../core/errors.ts';
import type { Localized } from '../core/language.ts';
import { parseDuration } from '../core/triggers/duration.ts';
import { readText, unreadable } from '../host/text.ts';
import { JSON_FLAG, languageFor } from './output.ts';

/** Collects an option that may be given more than once. Its `--no-` form, if any, starts the list afresh. */
export function repeatable(value: string, earlier: string[] | false = []): string[] {
  return [...(earlier || []), value];
}

export function usage(words: Localized): never {
  throw new ApiError(400, 'invalid_input', words);
}

/** For an option that does nothing, but that a script may already be passing. */
export function ignored(options: string, beside: string): void {
  const words = {
    en: `ignoring ${options}, since ${beside} is given.`,
    zh: `已给出 ${beside}，因此忽略 ${options}。`,
  };
  const json = process.argv.includes('--json');
  void languageFor({ json }).then((language) => console.error(`pchat: ${words[language]}`));
}

export function duration(text: string): number {
  const ms = parseDuration(text);
  if (ms === undefined) throw new InvalidArgumentError('Give a time such as 30s, 15m, 1h30m or 2d.');
  return ms;
}

/** That long ago, the last time that the clock showed this, or a date. */
export function pastTime(text: string): number {
  const ago = parseDuration(text);
  if (ago !== undefined) return Math.max(0, Date.now() - ago);
  const clock = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(text);
  // Without a time, a date would be read in UTC.
  const date = new Date(clock ? Date.now() : text.replace(/^[\d-]{10}$/, '$&T00:00'));
  if (clock && date.setHours(Number(clock[1]), Number(clock[2]), 0, 0) > Date.now())
    date.setDate(date.getDate() - 1);
  if ((clock || /^\d{4}-/.test(text)) && date.getTime() <= Date.now()) return date.getTime();
  throw new InvalidArgumentError('Give a past time such as 8h, 22:30 or 2026-03-01T22:30.');
}

export function count(text: string): number {
  if (/^\d+(\.0+)?$/.test(text.trim())) return Number(text);
  throw new InvalidArgumentError('Give a whole number.');
}

/** A secret is named, not given, so that it stays out of the shell's history and the list of processes. */
export function fromVariable(name: string): string {
  const value = process.env[name];
  if (value) return value;
  throw new InvalidArgumentError(`The variable ${name} is not set.`);
}

/** An argument's text, or for `-` what is piped in. */
export async function textOrStdin(given: string): Promise<string> {
  return given === '-' ? readText(process.stdin).catch(unreadable('stdin')) : given;
}

/** Gives a function that adds a subcommand with `--json`. The one named `byDefault` may be left unnamed. */
export function subcommandsOf(parent: Command, byDefault?: string) {
  // Commander would pass a mistyped name to the default, and complain of too many arguments for that.
  parent.hook('preSubcommand', ({ args: [word = '-'] }, chosen) => {
    if (word !== chosen.name() && !word.startsWith('-') && chosen.registeredArguments.length === 0)
      parent.error(`error: unknown command '${word}'`);
  });
  return (usage: string, description: string): Command =>
    parent
      .command(usage, { isDefault: usage === byDefault })
      .description(description)
      .option(...JSON_FLAG);
}
