import { parseDocument } from 'yaml';
import { plainLines } from './markdown.ts';

const BLOCK = /^\s*-{3,9}\n(.*?\n)??[ \t]{0,8}(?:-{3,9}|\.\.\.)(?:\n|$)/s;
const OPENING = /^\s*(?:-{3,9}|\+{3})\n\s*[\w-]+[ \t]*[:：=]/;
const FIELD = /^["']?([\w-]+)["']?[ \t]*[:：](.*)$/ms;
/** The YAML parser takes minutes over a mebibyte, and no header comes near this. */
const HEADER_CHARS = 16_000;

/** A Markdown file's fields, and the rest of it. A field's name is in lower case, with no `-` or `_`. */
export function splitFrontMatter(file: string): { fields: Record<string, string>; body: string } {
  const text = plainLines(file).join('\n');
  const [block = '', source = ''] = BLOCK.exec(text) ?? [];
  if (!block && OPENING.test(text))
    throw new Error('its front matter must be YAML, between two lines of "---"');
  if (source.length > HEADER_CHARS) throw new Error(`its front matter is over ${HEADER_CHARS} characters`);
  const margin = /^\n*([ \t]*)/.exec(source)?.[1] ?? '';
  // Field by field, since Cursor writes values that are not YAML, such as `globs: *.ts`.
  const entries = `\n${source}`
    .replaceAll(`\n${margin}`, '\n')
    .split(/\n(?=["']?[\w-]+["']?[ \t]*[:：])/)
    .flatMap((entry) => {
      const [, name, value = ''] = FIELD.exec(entry) ?? [];
      return name ? [[name.toLowerCase().replace(/[-_]/g, ''), readValue(value)]] : [];
    });
  return {
    fields: Object.fromEntries(entries),
    body: text.slice(block.length).replace(/^\n+/, '').trimEnd(),
  };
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
