import { isRecord } from '../../../core/json.ts';
import type { Localized } from '../../../core/language.ts';

export type Path = (string | number)[];

/** Edits a config's text in place, so that whatever it does not change keeps its bytes. */
export interface Format {
  /** Throws `UnusableFileError`. */
  parse(text: string): unknown;
  /** Creates what is missing on the way. An index past the end of an array appends. */
  set(text: string, path: Path, value: unknown): string;
  remove(text: string, path: Path): string;
  /** Whether the key is written more than once, where the format allows that. */
  repeats?(text: string, path: Path): boolean;
}

/** A file that we will not touch, and why. */
export class UnusableFileError extends Error {
  readonly reason: Localized;

  constructor(reason: Localized) {
    super(reason.en);
    this.reason = reason;
  }
}

export function syntaxError(line: number, what: Localized | string): UnusableFileError {
  // A library's own words are English.
  const { en, zh } = typeof what === 'string' ? { en: what, zh: '语法有误' } : what;
  return new UnusableFileError({
    en: `line ${line} does not parse: ${en}`,
    zh: `第 ${line} 行无法解析：${zh}`,
  });
}

export function lineEndOf(text: string): string {
  return /\r\n|\r|\n/.exec(text)?.[0] ?? '\n';
}

export function splice(text: string, from: number, to: number, inserted = ''): string {
  return text.slice(0, from) + inserted + text.slice(to);
}

/** What to put between `text` and a new paragraph after it. */
export function gapAfter(text: string): string {
  if (text.trim() === '') return '';
  return lineEndOf(text).repeat(/[\r\n]$/.test(text) ? 1 : 2);
}

/** The text as a parser should see it: a byte order mark becomes a space, so offsets stay true. */
export function blankBom(text: string): string {
  return text.replace(/^\uFEFF/, ' ');
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, key) => (value as Record<string | number, unknown> | null)?.[key], root);
}

export function entriesAt(root: unknown, path: Path): [string, unknown][] {
  const table = valueAt(root, path);
  return isRecord(table) ? Object.entries(table) : [];
}

export function itemsAt(root: unknown, path: Path): unknown[] {
  const list = valueAt(root, path);
  return Array.isArray(list) ? list : [];
}
