import { parseDocument } from 'yaml';

const BLOCK = /^\s*---\n(.*?\n)??(?:---|\.\.\.)(?:\n|$)/s;
/** The YAML parser takes minutes over a mebibyte, and no header comes near this. */
const HEADER_CHARS = 16_000;

/** A Markdown file's fields, by lower-case name, and the rest of it. */
export function splitFrontMatter(file: string): { fields: Record<string, string>; body: string } {
  const text = file
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd())
    .join('\n');
  const [block = '', source = ''] = BLOCK.exec(text) ?? [];
  // Field by field, since Cursor writes values that are not YAML, such as `globs: *.ts`.
  const entries = source
    .slice(0, HEADER_CHARS)
    .split(/\n(?=[\w-]+[ \t]*[:：])/)
    .flatMap((entry) => {
      const [, name, value = ''] = /^([\w-]+)[ \t]*[:：](.*)$/ms.exec(entry) ?? [];
      return name ? [[name.toLowerCase(), readValue(value)]] : [];
    });
  return { fields: Object.fromEntries(entries), body: text.slice(block.length).trim() };
}

function readValue(written: string): string {
  let value: unknown = written;
  try {
    const document = parseDocument(`value: ${written}`, { schema: 'failsafe', logLevel: 'silent' });
    if (document.errors.length === 0) value = document.toJS().value;
  } catch {
    // What starts with `*` reads as an alias that has no anchor.
  }
  return [value]
    .flat()
    .filter((each) => typeof each === 'string')
    .join(', ')
    .replace(/\s+/g, ' ')
    .trim();
}
