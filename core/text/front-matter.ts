import { parseDocument } from 'yaml';
import { plainLines } from './markdown.ts';

const BLOCK = /^\s*-{3,9}\n(.*?\n)??[ \t]{0,8}(?:-{3,9}|\.\.\.)(?:\n|$)/s;
const OPENING = /^\s*(?:-{3,9}|\+{3})\n(?:#.*\n){0,20}\s*(?:\{|[\w-]+[ \t]*[:：=])/;
/** Such as a licence, or a linter's settings. */
const COMMENTS_ABOVE = /^(?:\s*<!--(?:(?!-->).){0,4000}-->){1,9}(?=\s*-{3})/s;
const FIELD = /^["']?([\w-]+)["']?[ \t]*[:：](.*)$/ms;
/** The YAML parser takes minutes over a mebibyte, and no header comes near this. */
const HEADER_CHARS = 16_000;

/** A Markdown file's fields, and the rest of it. A field's name is in lower case, with no `-` or `_`. */
export function splitFrontMatter(file: string): { fields: Record<string, string>; body: string } {
  const text = plainLines(file).join('\n').replace(COMMENTS_ABOVE, '');
  const [block = '', source = ''] = BLOCK.exec(text) ?? [];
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
  if (entries.length === 0 && OPENING.test(text))
    throw new Error('its front matter must be lines of "name: value", between two lines of "---"');
  // With no field, the dashes may be rules around the first section.
  const isSection = entries.length === 0 && /^##/m.test(source);
  return {
    fields: Object.fromEntries(entries),
    body: text
      .slice(isSection ? 0 : block.length)
      .replace(/^\n+/, '')
      .trimEnd(),
  };
}

function readValue(written: string): string {
  let value: unknown = written;
  try {
    const document = parseDocument(`value: ${written.replaceAll('\n\t', '\n  ')}`, {
      schema: 'failsafe',
      logLevel: 'silent',
    });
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
