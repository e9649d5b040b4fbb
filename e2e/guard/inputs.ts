// Inputs for any route, made from its schema. They are harmless by construction: a field that names a command, a
// path or an address takes its value from `pinned` alone, and all other text is made of pieces that are none.
import fc from 'fast-check';
import { oddValue } from '../../core/fuzz.testing.ts';

const PIECES = [
  ...['__proto__', 'constructor', 'end persistent chat', '[ENDED]', '▶ next', '%', '%00', '1e999', '-1'],
  ...[' ', '\n', '\r\n', '\0', '\x1b[2J', '"', '*', '(', '{', ',', '\u2028', '\uFEFF', '\uD83D', '字', '🙂'],
  '长'.repeat(150),
  'Zq'.repeat(20_000),
];
const text = fc.oneof(
  { weight: 3, arbitrary: fc.constantFrom('Zq', 'Qz', '字') },
  { weight: 2, arbitrary: fc.constantFrom(...PIECES) },
  fc.array(fc.constantFrom(...PIECES), { maxLength: 4 }).map((pieces) => pieces.join('')),
);
const number = fc.constantFrom(0, 1, 2, 50, 1000, 60_000, 2 ** 31 - 1, 2 ** 53 - 1, 0.5, -1, 1e308);

const fits = (schema, value) => schema.safeParse(value).success;

/** Mostly values that the schema takes, since a refused one tests nothing behind it. */
function fitting(schema, values) {
  const attempt = (left) =>
    values.chain((value) => (left === 0 || fits(schema, value) ? fc.constant(value) : attempt(left - 1)));
  return attempt(8);
}

/** `known` holds, by field name, values that mean something to the hub, such as the token of a session. */
function shapedLike(schema, name, tables) {
  const { def } = schema._zod;
  const inner = (part) => shapedLike(part, name, tables);
  const known = tables.known[name];
  switch (def.type) {
    case 'object': {
      const fields = Object.entries(def.shape).map(([key, part]) => [key, fieldLike(part, key, tables)]);
      const record = fc.record(Object.fromEntries(fields), { noNullPrototype: true });
      return tables.isSloppy ? record : fitting(schema, record);
    }
    case 'optional':
    case 'default':
      return fc.option(inner(def.innerType), { nil: undefined, freq: known ? 5 : 2 });
    case 'nullable':
      return fc.option(inner(def.innerType));
    case 'pipe':
      return inner(def.in._zod.def.type === 'transform' ? def.out : def.in);
    case 'union':
      return fc.oneof(...def.options.map(inner));
    case 'array':
      return fc.array(inner(def.element), { minLength: fits(schema, []) ? 0 : 1, maxLength: 2 });
    case 'enum':
    case 'literal':
      return fc.constantFrom(...schema._zod.values);
    case 'boolean':
      return fc.boolean();
    case 'number':
      return fitting(schema, number);
    case 'string':
      return fitting(
        schema,
        known ? fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...known) }, text) : text,
      );
    default:
      return oddValue;
  }
}

/** A pinned field is never given a wrong type, and is left out only where its list has `undefined`. */
function fieldLike(schema, name, tables) {
  if (tables.pinned[name]) return fitting(schema, fc.constantFrom(...tables.pinned[name]));
  const shaped = shapedLike(schema, name, tables);
  return tables.isSloppy ? fc.oneof({ weight: 5, arbitrary: shaped }, oddValue) : shaped;
}

/** Inputs for a schema: most fit it, and some have a wrong type in a few fields. */
export function inputsFor(schema, tables) {
  const shaped = (isSloppy) => shapedLike(schema, '', { ...tables, isSloppy });
  return fc.noBias(fc.oneof({ weight: 3, arbitrary: shaped(false) }, shaped(true)));
}
