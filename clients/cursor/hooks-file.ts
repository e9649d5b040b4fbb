// Cursor drops the whole of a hooks.json, in silence, for one flaw in anyone's entry. These are its own rules.
import { isRecord } from '../../core/json.ts';
import type { Localized } from '../../core/language.ts';
import { entriesAt, valueAt } from '../install/formats/format.ts';

const KNOWN_EVENT =
  /^(session(Start|End)|(pre|post)ToolUse|postToolUseFailure|subagent(Start|Stop)|(before|after)(Shell|MCP)Execution|before(ReadFile|SubmitPrompt|TabFileRead)|after(FileEdit|TabFileEdit|AgentResponse|AgentThought)|preCompact|stop|workspaceOpen)$/;

interface Field extends Localized {
  isValid(value: unknown): boolean;
}

const isCount = (value: unknown): boolean => Number.isInteger(value) && Number(value) > 0;
const isText = (value: unknown): value is string => typeof value === 'string';

const OPTIONAL_FIELDS: Record<string, Field> = {
  type: {
    isValid: (it) => it === 'command' || it === 'prompt',
    en: 'command or prompt',
    zh: 'command 或 prompt',
  },
  matcher: {
    isValid: (it) => isText(it) && (it === '*' || succeeds(() => new RegExp(it))),
    en: 'a regular expression',
    zh: '正则表达式',
  },
  timeout: { isValid: (it) => typeof it === 'number' && it > 0, en: 'a number above 0', zh: '大于 0 的数字' },
  loop_limit: {
    isValid: (it) => it === null || isCount(it),
    en: 'null or a whole number above 0',
    zh: 'null 或正整数',
  },
  failClosed: { isValid: (it) => typeof it === 'boolean', en: 'true or false', zh: 'true 或 false' },
};

function succeeds(attempt: () => unknown): boolean {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}

const isNot = (name: string, what: Localized): Localized => ({
  en: `${name} is not ${what.en}`,
  zh: `${name} 不是${what.zh}`,
});

function handlerFlaws(handler: unknown, name: string): Localized[] {
  if (!isRecord(handler)) return [isNot(name, { en: 'an object', zh: '对象' })];
  const body = handler.type === 'prompt' ? 'prompt' : 'command';
  if (!isText(handler[body])) return [isNot(`${name}.${body}`, { en: 'a string', zh: '字符串' })];
  return Object.entries(OPTIONAL_FIELDS)
    .filter(([key, { isValid }]) => handler[key] !== undefined && !isValid(handler[key]))
    .map(([key, what]) => isNot(`${name}.${key}`, what));
}

function valueFlaws(config: unknown): Localized[] {
  const version = isCount(valueAt(config, ['version']))
    ? []
    : [isNot('version', { en: 'a number such as 1', zh: '数字（例如 1）' })];
  const events = entriesAt(config, ['hooks']).flatMap(([event, handlers]) => {
    const name = `hooks.${event}`;
    if (!KNOWN_EVENT.test(event)) return isNot(name, { en: 'an event that Cursor knows', zh: '已知的事件' });
    if (!Array.isArray(handlers)) return isNot(name, { en: 'a list', zh: '列表' });
    return handlers.flatMap((handler, index) => handlerFlaws(handler, `${name}[${index}]`));
  });
  return [...version, ...events];
}

/** It deletes comments without regard to strings, and reads the rest as strict JSON. */
function syntaxFlaw(text: string, config: unknown): Localized | undefined {
  const bare = text.replace(/\/\/.*/g, '').replace(/\/\*.*?\*\//gs, '');
  if (succeeds(() => JSON.parse(bare))) return undefined;
  if (text.startsWith('\uFEFF'))
    return { en: 'it starts with a byte order mark (BOM)', zh: '文件以字节顺序标记（BOM）开头' };
  const [, key] = /"([^"]*)":"(?:[^"\\]|\\.)*?\/[/*]/.exec(JSON.stringify(config)) ?? [];
  if (key !== undefined)
    return {
      en: `the value of "${key}" has // or /* in it, which is read as a comment`,
      zh: `“${key}”的值里含有 // 或 /*，会被当作注释`,
    };
  return /,\s*[\]}]/.test(bare)
    ? { en: 'it has a trailing comma before a ] or }', zh: '] 或 } 之前有多余的逗号' }
    : { en: 'it is not strict JSON once its comments are gone', zh: '去掉注释后它不是严格的 JSON' };
}

/** Why Cursor would run none of the hooks in a file with this text. */
export function flawsOfHooksFile(config: unknown, text: string): Localized[] {
  if (text.trim() === '') return [];
  return [syntaxFlaw(text, config) ?? [], valueFlaws(config)].flat().map(({ en, zh }) => ({
    en: `${en}, so Cursor ignores every hook in the file`,
    zh: `${zh}，Cursor 会因此忽略该文件里的全部钩子`,
  }));
}
