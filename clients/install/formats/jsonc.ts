// The library's own `modify` reformats the neighbouring lines and drops their comments, so only its
// parser is used.
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import type { Localized } from '../../../core/language.ts';
import {
  blankBom,
  type Format,
  lineEndOf,
  type Path,
  splice,
  syntaxError,
  UnusableFileError,
} from './format.ts';

const endOf = (node: Node): number => node.offset + node.length;
const lineAt = (text: string, offset: number): number => text.slice(0, offset).split(/\r\n|\r|\n/).length;

const lacks = (mark: string): Localized => ({ en: `a "${mark}" is missing`, zh: `缺少“${mark}”` });
const STRAY = { en: 'it has text that is not JSON, or lacks quotes', zh: '有不属于 JSON 的内容，或缺少引号' };
const BACKSLASH = { en: 'a backslash must be written twice', zh: '反斜杠必须写两次' };
const FLAWS: Partial<Record<ReturnType<typeof printParseErrorCode>, Localized>> = {
  ColonExpected: lacks(':'),
  CommaExpected: lacks(','),
  CloseBraceExpected: lacks('}'),
  CloseBracketExpected: lacks(']'),
  UnexpectedEndOfComment: lacks('*/'),
  UnexpectedEndOfString: { en: 'a closing quote is missing', zh: '缺少结尾的引号' },
  ValueExpected: { en: 'a value is missing', zh: '缺少一个值' },
  EndOfFileExpected: { en: 'there is text after the last "}"', zh: '最后的“}”之后还有内容' },
  InvalidEscapeCharacter: BACKSLASH,
  InvalidUnicode: BACKSLASH,
};

function jsoncTree(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(blankBom(text), errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first) throw syntaxError(lineAt(text, first.offset), FLAWS[printParseErrorCode(first.error)] ?? STRAY);
  return root;
}

/** Parses one dialect of JSON. A text with no value has no tree. */
type TreeReader = (text: string) => Node | undefined;

function treeOf(read: TreeReader, text: string): Node | undefined {
  const root = withinDepth(() => read(text));
  if (root && root.type !== 'object') throw wrongType(text, root, '{…}');
  return root;
}

function withinDepth<Value>(read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new UnusableFileError({ en: 'it is nested too deep', zh: '嵌套层级过深' });
  }
}

function wrongType(text: string, node: Node, shape: string): UnusableFileError {
  const line = lineAt(text, node.offset);
  return new UnusableFileError({ en: `line ${line} should hold ${shape}`, zh: `第 ${line} 行应为 ${shape}` });
}

/** The properties or the item that `key` names. Of several properties, clients obey the last. */
function membersOf(container: Node | undefined, key: string | number | undefined): Node[] {
  const children = container?.children ?? [];
  if (container?.type === 'array') return children.filter((_, index) => index === key);
  return children.filter((property) => property.children?.[0]?.value === key);
}

function childOf(container: Node | undefined, key: string | number): Node | undefined {
  const member = membersOf(container, key).at(-1);
  return member?.type === 'property' ? member.children?.[1] : member;
}

function membersAt(read: TreeReader, text: string, path: Path): Node[] {
  return membersOf(path.slice(0, -1).reduce(childOf, treeOf(read, text)), path.at(-1));
}

function lineStartAt(text: string, offset: number): number {
  return Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStartAt(text, offset), offset))?.[0] ?? '';
}

const indentUnitOf = (text: string): string => /^([ \t]+)"/m.exec(text)?.[1] ?? '  ';
const spansLines = (text: string, node: Node): boolean => /[\r\n]/.test(text.slice(node.offset, endOf(node)));

function render(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnitOf(text)).replaceAll('\n', lineEndOf(text) + indent);
}

/** Where the comma after a member is, or -1. Only blanks and comments can come before it. */
function commaAfter(text: string, member: Node): number {
  const siblings = member.parent?.children ?? [];
  const limit = siblings[siblings.indexOf(member) + 1]?.offset ?? endOf(member.parent ?? member);
  const gap = text
    .slice(endOf(member), limit)
    .replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, (comment) => ' '.repeat(comment.length));
  return gap.includes(',') ? endOf(member) + gap.indexOf(',') : -1;
}

function append(text: string, container: Node, key: string | number, value: unknown): string {
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const label = typeof key === 'string' ? `${JSON.stringify(key)}: ` : '';
  const hasTrailingComma = last !== undefined && commaAfter(text, last) >= 0;

  const outer = indentAt(text, container.offset);
  const indent = (last && indentAt(text, last.offset)) || outer + indentUnitOf(text);
  const isOneLine = !spansLines(text, container);
  const member =
    last && isOneLine
      ? ` ${label}${JSON.stringify(value)}`
      : lineEndOf(text) + indent + label + render(text, value, indent);
  const closing = isOneLine && !last ? lineEndOf(text) + outer : '';

  const added = splice(text, at, closing ? close : at, member + (hasTrailingComma ? ',' : '') + closing);
  return last && !hasTrailingComma ? splice(added, endOf(last), endOf(last), ',') : added;
}

function cut(text: string, member: Node): string {
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const ownComma = commaAfter(text, member);
  const rest = (ownComma < 0 ? text : splice(text, ownComma, ownComma + 1)).slice(endOf(member));
  // What follows on the same line must not be pulled up into a line comment.
  const before = text.slice(0, member.offset);
  const above = before.trimEnd();
  const mayFollowComment =
    /[\r\n]/.test(before.slice(above.length)) && above.slice(lineStartAt(above, above.length)).includes('//');
  const kept = mayFollowComment && !/^[ \t]*[\r\n]/.test(rest) ? before : above;
  if (ownComma >= 0 || !previous) return kept + rest;
  const comma = commaAfter(text, previous);
  return splice(kept, comma, comma + 1) + rest;
}

function nest(path: Path, value: unknown): unknown {
  return path.reduceRight((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value);
}

function set(read: TreeReader, text: string, path: Path, value: unknown): string {
  const root = treeOf(read, text);
  if (!root) {
    const lineEnd = lineEndOf(text);
    const gap = text.trim() === '' || /[\r\n]$/.test(text) ? '' : lineEnd;
    return set(read, `${text}${gap}{}${lineEnd}`, path, value);
  }
  let node = root;
  for (const [depth, key] of path.entries()) {
    if (node.type === 'null') return set(read, text, path.slice(0, depth), nest(path.slice(depth), value));
    const isList = typeof key === 'number';
    if (node.type !== (isList ? 'array' : 'object')) throw wrongType(text, node, isList ? '[…]' : '{…}');
    const child = childOf(node, key);
    if (!child) return append(text, node, key, nest(path.slice(depth + 1), value));
    node = child;
  }
  return splice(text, node.offset, endOf(node), render(text, value, indentAt(text, node.offset)));
}

function remove(read: TreeReader, text: string, path: Path): string {
  const members = membersAt(read, text, path);
  if (!members[0]) return text;
  return members.length > 1 ? remove(read, cut(text, members[0]), path) : cut(text, members[0]);
}

export const jsonFormat = (read: TreeReader): Format => ({
  parse(text) {
    const root = treeOf(read, text);
    // The library builds objects with no prototype, which never compare equal to ordinary ones.
    return root ? withinDepth(() => structuredClone(getNodeValue(root))) : {};
  },
  set: (text, path, value) => set(read, text, path, value),
  remove: (text, path) => remove(read, text, path),
  repeats: (text, path) => membersAt(read, text, path).length > 1,
});

export const jsonc = jsonFormat(jsoncTree);
