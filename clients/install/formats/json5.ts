import { evaluate, type MemberNode, parse, tokenize, type ValueNode } from '@humanwhocodes/momoa';
import type { Node, NodeType } from 'jsonc-parser';
import { messageOf } from '../../../core/errors.ts';
import { blankBom, syntaxError } from './format.ts';
import { jsonFormat } from './jsonc.ts';

type Syntax = ValueNode | MemberNode | MemberNode['name'];

const TYPES: Record<Syntax['type'], NodeType> = {
  Object: 'object',
  Member: 'property',
  Array: 'array',
  Identifier: 'string',
  String: 'string',
  Number: 'number',
  NaN: 'number',
  Infinity: 'number',
  Boolean: 'boolean',
  Null: 'null',
};

function childrenOf(syntax: Syntax): Syntax[] | undefined {
  if (syntax.type === 'Object') return syntax.members;
  if (syntax.type === 'Array') return syntax.elements.map(({ value }) => value);
  return syntax.type === 'Member' ? [syntax.name, syntax.value] : undefined;
}

/** The tree in the shape that the JSONC edits work on. */
function nodeOf(syntax: Syntax, parent?: Node): Node {
  const { start, end } = syntax.loc;
  const node = { type: TYPES[syntax.type], offset: start.offset, length: end.offset - start.offset, parent };
  const children = childrenOf(syntax)?.map((child) => nodeOf(child, node));
  return Object.assign(node, children ? { children } : { value: evaluate(syntax) });
}

export const json5 = jsonFormat((given) => {
  const text = blankBom(given);
  try {
    const isBlank = tokenize(text, { mode: 'json5' }).every(({ type }) => type.endsWith('Comment'));
    return isBlank ? undefined : nodeOf(parse(text, { mode: 'json5' }).body);
  } catch (error) {
    // The parser quotes what it did not expect, which may be a key that has lost its quotes.
    const what = messageOf(error).replace(/ ?['"].*['"]/s, '');
    throw syntaxError((error as { line?: number }).line ?? 1, what);
  }
});
