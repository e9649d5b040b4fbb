// Checks input against its schema, and says what is wrong in our own words. Zod's are never shown.
import * as z from 'zod';
import { type FieldProblem, inputError } from '../errors.ts';
import type { Language, Localized } from '../language.ts';

const MAX_PROBLEMS = 5;
const MAX_NAME_CHARS = 60;
const DAY_MS = 86_400_000;

const OBJECT = { en: 'must be a JSON object', zh: '必须是 JSON 对象' };
const WRONG_FORM = { en: 'is not in a form that is accepted', zh: '的格式不正确' };
const TYPES: Record<string, Localized> = {
  string: { en: 'must be text', zh: '必须是文字' },
  number: { en: 'must be a number', zh: '必须是数字' },
  int: { en: 'must be a whole number', zh: '必须是整数' },
  boolean: { en: 'must be true or false', zh: '必须是 true 或 false' },
  array: { en: 'must be a list', zh: '必须是列表' },
  object: OBJECT,
  record: OBJECT,
};

/** Parses `given`, or refuses it with a sentence for each field that is wrong. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> {
  const { success, data, error } = schema.safeParse(given, { reportInput: true, error: listKnownFields });
  if (success) return data;
  // One problem for each field. The last is the narrowest, as a field's own limit follows that of its type.
  const byField = new Map(error.issues.map((issue) => [issue.path.join(), issue]));
  throw inputError([...byField.values()].slice(0, MAX_PROBLEMS).map(toProblem));
}

/** The second argument of `refine`. The words follow the field's name: "must be…". */
export function saying(en: string, zh: string): { params: Localized } {
  return { params: { en, zh } };
}

/** In place of `z.string().regex`, which takes words in only one language. */
export function textLike(pattern: RegExp, en: string, zh: string): z.ZodString {
  return z.string().refine((text) => pattern.test(text), saying(en, zh));
}

/** Only here does an issue still have its schema, so the known fields travel as its message. */
function listKnownFields({ code, inst }: z.core.$ZodRawIssue): string | undefined {
  return code === 'unrecognized_keys' ? Object.keys((inst as z.ZodObject).shape).join(', ') : undefined;
}

function toProblem(issue: z.core.$ZodIssue): FieldProblem {
  const steps = [...issue.path, ...(issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])];
  const path = steps.map((step) => (typeof step === 'number' ? step : String(step).slice(0, MAX_NAME_CHARS)));
  return { path, ...wordIssue(issue) };
}

/** What is wrong with the form that a value came closest to, or else each form that it may have. */
function wordChoices(errors: z.core.$ZodIssue[][]): Localized {
  const firsts = errors.flatMap((issues) => issues[0] ?? []);
  const closest = firsts.find(({ code, path }) => code !== 'invalid_type' || path.length > 0);
  const words = (closest ? [closest] : firsts).map(wordIssue);
  if (words.length === 0) return WRONG_FORM;
  return { en: words.map(({ en }) => en).join(', or '), zh: words.map(({ zh }) => zh).join('，或') };
}

function wordIssue(issue: z.core.$ZodIssue): Localized {
  switch (issue.code) {
    case 'invalid_type':
      if (issue.input === undefined) return { en: 'is required', zh: '必须提供' };
      return TYPES[issue.expected] ?? WRONG_FORM;
    case 'invalid_value':
      return oneOf(issue.values);
    case 'invalid_union':
      return 'options' in issue && issue.options ? oneOf(issue.options) : wordChoices(issue.errors);
    case 'too_small':
    case 'too_big':
      return wordLimit(issue);
    case 'unrecognized_keys':
      return {
        en: `is not accepted here. These are: ${issue.message}`,
        zh: `在这里不可用。可用的有：${issue.message}`,
      };
    case 'invalid_key':
      return issue.issues[0] ? wordIssue(issue.issues[0]) : WRONG_FORM;
    case 'invalid_format':
      if (issue.format !== 'url') return WRONG_FORM;
      return { en: 'must be an http:// or https:// address', zh: '必须是 http:// 或 https:// 地址' };
    default:
      return (issue.code === 'custom' && (issue.params as Localized | undefined)) || WRONG_FORM;
  }
}

function oneOf(values: unknown[]): Localized {
  const quoted = values.map((value) => JSON.stringify(value));
  return { en: `must be one of ${quoted.join(', ')}`, zh: `必须是 ${quoted.join('、')} 之一` };
}

function wordLimit(issue: z.core.$ZodIssueTooSmall | z.core.$ZodIssueTooBig): Localized {
  const isMin = issue.code === 'too_small';
  const limit = Number(isMin ? issue.minimum : issue.maximum);
  const [en, zh] = isMin ? ['at least', '至少'] : ['at most', '最多'];
  if (issue.origin === 'string' || issue.origin === 'array') {
    if (isMin && limit === 1) return { en: 'must not be empty', zh: '不能为空' };
    const [noun, unit] = issue.origin === 'string' ? ['character', '个字符'] : ['item', '项'];
    return { en: `must have ${en} ${limit} ${noun}${limit === 1 ? '' : 's'}`, zh: `${zh} ${limit} ${unit}` };
  }
  if (isMin && !issue.inclusive) return { en: `must be more than ${limit}`, zh: `必须大于 ${limit}` };
  const amount = (language: Language): string => withUnit(limit, String(issue.path.at(-1)), language);
  return { en: `must be ${en} ${amount('en')}`, zh: `${zh}为 ${amount('zh')}` };
}

/** A person may have typed a time in another unit than the field's, so its limit is given with one. */
function withUnit(limit: number, field: string, language: Language): string {
  const format = (value: number, unit: string): string =>
    (Math.floor(value * 10) / 10).toLocaleString(language, {
      style: 'unit',
      unit,
      unitDisplay: 'long',
      useGrouping: false,
    });
  if (field.endsWith('Minutes')) return format(limit, 'minute');
  if (!field.endsWith('Ms') || limit === 0) return String(limit);
  return `${limit < DAY_MS ? format(limit / 1000, 'second') : format(limit / DAY_MS, 'day')} (${limit} ms)`;
}
