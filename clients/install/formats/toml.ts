import { type AST, getStaticTOMLValue, ParseError, parseTOML } from 'toml-eslint-parser';
import { isRecord } from '../../../core/json.ts';
import { blankBom, type Format, gapAfter, lineEndOf, type Path, splice, syntaxError } from './format.ts';

interface Placed {
  path: Path;
  node: AST.TOMLKeyValue | AST.TOMLTable;
}

function treeOf(text: string): AST.TOMLProgram {
  try {
    return parseTOML(blankBom(text), { tomlVersion: '1.1' });
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    // The parser puts an unexpected line end on the line after it.
    const isLineEnd = error.message.startsWith('Unterminated') && error.column <= 0;
    throw syntaxError(error.lineNumber - (isLineEnd ? 1 : 0), error.message);
  }
}

/** Every table and key with its full path, each before those inside it. */
function place(nodes: Placed['node'][], within: Path = []): Placed[] {
  return nodes.flatMap((node) => {
    if (node.type === 'TOMLTable')
      return [{ path: node.resolvedKey, node }, ...place(node.body, node.resolvedKey)];
    const path = [...within, ...getStaticTOMLValue(node.key)];
    return [{ path, node }, ...(node.value.type === 'TOMLInlineTable' ? place(node.value.body, path) : [])];
  });
}

const placedIn = (text: string): Placed[] => place(treeOf(text).body[0].body);
const startsWith = (path: Path, start: Path): boolean => start.every((key, index) => path[index] === key);
const renderKey = (key: string | number): string =>
  /^[\w-]+$/.test(`${key}`) ? `${key}` : JSON.stringify(key);

function renderPairs(table: object): string[] {
  return Object.entries(table).map(([key, value]) => `${renderKey(key)} = ${render(value)}`);
}

function render(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(render).join(', ')}]`;
  return isRecord(value) ? `{ ${renderPairs(value).join(', ')} }` : JSON.stringify(value);
}

function cut(text: string, node: Placed['node']): string {
  const [before, after] = [text.slice(0, node.range[0]), text.slice(node.range[1])];
  if (node.parent.type === 'TOMLInlineTable') {
    if (/^\s*,/.test(after)) return before + after.replace(/^\s*,[ \t]*/, '');
    return before.replace(/,\s*$/, '') + after;
  }
  const above = before.replace(/(?<![ \t])[ \t]*$/, '');
  const spaced = node.type === 'TOMLTable' ? above.replace(/(?<=\n)\r?\n$/, '') : above;
  return spaced + after.replace(/^[ \t]*(\r?\n)?/, '');
}

function remove(text: string, path: Path): string {
  const found = placedIn(text).find((placed) => startsWith(placed.path, path));
  return found ? remove(cut(text, found.node), path) : text;
}

/** A plain value outside every table, which has to stand above the first of them. */
function setAtTop(text: string, path: Path, value: unknown): string {
  const { node } = placedIn(text).find((placed) => startsWith(placed.path, path)) ?? {};
  if (node?.type === 'TOMLKeyValue') return splice(text, ...node.value.range, render(value));
  // Editors look for a schema in the first line.
  const at = /^\uFEFF?(#:schema.*\r?\n)?/.exec(text)?.[0].length ?? 0;
  return splice(text, at, at, `${path.map(renderKey).join('.')} = ${render(value)}${lineEndOf(text)}`);
}

/** Sets a whole table or a plain value at the top, which is all that any client's TOML needs. */
function set(original: string, path: Path, table: unknown): string {
  if (!isRecord(table)) return setAtTop(original, path, table);
  const text = remove(original, path);
  // A table that was written inline is closed to later headers.
  const owner = placedIn(text).findLast((placed) => startsWith(path, placed.path));
  if (owner?.node.type === 'TOMLKeyValue') {
    const { value } = owner.node;
    if (value.type !== 'TOMLInlineTable') throw syntaxError(value.loc.start.line, 'a table was expected');
    const last = value.body.at(-1);
    const at = last?.range[1] ?? value.range[0] + 1;
    const key = path.slice(owner.path.length).map(renderKey).join('.');
    return splice(text, at, at, `${last ? ', ' : ''}${key} = ${render(table)}`);
  }
  const lines = [`[${path.map(renderKey).join('.')}]`, ...renderPairs(table), ''];
  return text + gapAfter(text) + lines.join(lineEndOf(text));
}

export const toml: Format = { parse: (text) => getStaticTOMLValue(treeOf(text)), set, remove };
