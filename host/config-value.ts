import { createReadStream } from 'node:fs';
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { ApiError } from '../core/errors.ts';
import { readText, unreadable } from './text.ts';

/** The text at a dotted path in a JSON file. The file holds secrets, so no error quotes from it. */
export async function readConfigValue(file: string, keyPath: string | undefined): Promise<string> {
  const refuse = (en: string, zh: string): ApiError =>
    new ApiError(422, 'bad_config', { en: `${file} ${en}.`, zh: `${file} ${zh}。` });
  if (!keyPath)
    throw refuse('needs a key, such as servers.db.password', '需要一个键，例如 servers.db.password');
  const text = await readText(createReadStream(file)).catch(unreadable(file, 'bad_config'));

  const errors: ParseError[] = [];
  let node: Node | undefined;
  try {
    node = parseTree(text, errors, { allowTrailingComma: true });
  } catch {
    throw refuse('is nested too deeply', '嵌套太深');
  }
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length;
    const cause = printParseErrorCode(errors[0].error);
    throw refuse(`is not valid JSON: ${cause} on line ${line}`, `不是有效的 JSON：第 ${line} 行 ${cause}`);
  }
  for (const key of keyPath.split('.')) node &&= childOf(node, key);
  if (!node) throw refuse(`has no key "${keyPath}"`, `里没有键“${keyPath}”`);
  if (node.type === 'string') return node.value;
  // As written, since a long number would be rounded.
  if (node.type === 'number' || node.type === 'boolean')
    return text.slice(node.offset, node.offset + node.length);
  throw refuse(`holds no text at "${keyPath}"`, `的“${keyPath}”不是文字`);
}

/** Of repeated keys the last counts, as in `JSON.parse`. Another letter case does if only one key has it. */
function childOf({ type, children = [] }: Node, key: string): Node | undefined {
  if (type === 'array') return children[Number(key)];
  const nameOf = (property: Node): string => property.children?.[0]?.value;
  const alike = children.filter((property) => nameOf(property).toLowerCase() === key.toLowerCase());
  const exact = alike.findLast((property) => nameOf(property) === key);
  return (exact ?? (alike.length === 1 ? alike[0] : undefined))?.children?.[1];
}
