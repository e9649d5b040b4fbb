// `NAME=value`, `"name": "value"` and `--name value`, told apart from code and test output of the same shape.

/** A secret's name ends in one of these, once it is written in snake case. */
const SECRET_ENDING =
  /(token|secret|pass(word|wd|phrase)|credentials?|_(pass|pwd|pw|auth|pat)|(api|access|secret|private|auth|signing|encryption|master|license|account|client|app)_?key|secret_key_base)(_?\d+)?$/;
/** A variable's name may go on after the word, as in API_KEY_STAGING, unless it then describes the secret. */
const SECRET_VARIABLE = /(^|_)(TOKEN|SECRET|PASSWORD|API_?KEY)_|_KEY$/;
const ABOUT_A_SECRET =
  /_(FILE|PATH|DIR|UR[LI]|ENDPOINT|NAME|ID|TYPE|HEADER|PREFIX|LENGTH|LIMIT|COUNT|TTL|MS|EXPIR\w*|REGEX|PATTERN)$|(PUBLIC|PRIMARY|FOREIGN|SORT|CACHE|STORAGE)_KEY$/;
const VARIABLE = /^[A-Z][A-Z\d_]*$/;

/** Types, keywords and everyday values. Hiding one would only spoil the text around it. */
const ORDINARY =
  /^(true|false|yes|no|on|off|null|nil|none|undefined|str|string|int|number|bool|boolean|bytes|any|unknown|object|await|new|required|optional|missing|invalid|expired|unset|include|omit|same-origin|bearer|basic|token|secret|password|test|production|development|localhost|postgres|%s.*|[*x.…-]+)$/i;
const IDENTIFIER = /^[!*]*([a-z_]+|\w+(8|16|32|64)Array)[!?.:]?$/i;
const PROPERTY = /^[!*]*[a-z_]+\d?((\??\.#?|::)[a-z_]+\d?)+!?$/i;
const SENTENCE = /\b(is|are|must|not|too|the|your?|at|required|invalid|wrong|enter|password)\b/i;

const SETTING =
  /(?<![\w.-])([\w.-]{2,100})(\\?["']\]?)?((?:: str(?:ing)?)? {0,20}(?:=>|:=|=(?!=)|:(?!:))[ \t]{0,20}| |>)/g;
/** It ends where a shell would act: a mask must not hide a command from the person who reads it. */
const BARE_VALUE = /(?:[^\s"'`\\$;|&<>(){}[\],，。；）]|(?<![\s=])\$(?![({A-Z_])|&(?=\d)){1,4096}/y;
const QUOTED_VALUE = /(\\?["'])((?:(?!\1)(?:\\.|[^\\\n])){1,4096})(?=\1)/y;
/** An expansion, a template, or a quote that closed a string and did not open one. */
const NOT_LITERAL = /\$[({]|`|^\$[a-z_]+$|^[\s;|&<>,)+{[]|[;|&]$/i;

export function isSecretName(name: string): boolean {
  if (VARIABLE.test(name) && SECRET_VARIABLE.test(name)) return !ABOUT_A_SECRET.test(name);
  const snake = name.replace(/(?<=[a-z])(?=[A-Z])|[.-]/g, '_');
  return SECRET_ENDING.test(snake.toLowerCase());
}

export function isOrdinary(value: string): boolean {
  return ORDINARY.test(value);
}

/** `text` with `mask` in the place of each secret that a name gives away. */
export function maskSettings(text: string, mask: string): string {
  let [masked, copiedTo] = ['', 0];
  for (const { 0: whole, 1: name = '', 3: separator = '', index } of text.matchAll(SETTING)) {
    if (index < copiedTo || (separator === ' ' && !name.startsWith('--'))) continue;
    if (separator === '>' && text[index - 1] !== '<') continue;
    const start = index + whole.length;
    const isSecret = isSecretName(name);
    // These are also words of test output, such as "PASS: TestLogin".
    if (!isSecret && !/^(pass|auth|pwd|Pwd)$/.test(name)) continue;
    const [, quote = '', quoted] = matchAt(QUOTED_VALUE, text, start) ?? [];
    const value = quoted ?? matchAt(BARE_VALUE, text, start)?.[0];
    if (!value || isOrdinary(value)) continue;
    const end = start + quote.length + value.length;
    const around = { before: text.slice(Math.max(index - 40, 0), index), after: text.slice(end, end + 3) };
    const found = { name, separator, value, ...around };
    if (!(quote ? isQuotedSecret(found) : (isSecret || name === 'Pwd') && isBareSecret(found))) continue;
    masked += text.slice(copiedTo, start) + quote + mask;
    copiedTo = end;
  }
  return masked + text.slice(copiedTo);
}

interface Setting {
  name: string;
  separator: string;
  value: string;
  before: string;
  after: string;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

const isPassword = (name: string): boolean => /pass|pw/i.test(name);
/** A parser's tokens go by this name too. */
const mayBeSyntax = (name: string): boolean =>
  /^(.*\.)?((next|last|current|expected)_?)?(token|auth)$/.test(name);

/** As in `this.password = password`, or a constant that spells its own name. */
function isEcho(name: string, value: string): boolean {
  const letters = (text: string): string => text.replace(/^.*\.|[_-]/g, '').toLowerCase();
  return letters(name) === letters(value);
}

function isQuotedSecret({ name, value }: Setting): boolean {
  if (NOT_LITERAL.test(value) || /^[^!-~]+$/.test(value) || isEcho(name, value)) return false;
  if (/\s/.test(value)) return isPassword(name) && !/[;|&<>/]|\s-/.test(value) && !SENTENCE.test(value);
  if (/[;|<>]/.test(value)) return isPassword(name);
  if (mayBeSyntax(name)) return value.length >= (IDENTIFIER.test(value) ? 16 : 6);
  return value.length >= 3;
}

function isBareSecret(setting: Setting): boolean {
  const { name, separator, value, after } = setting;
  if (/^[([]/.test(after) || /^(process\.env|os\.environ)\b/.test(value)) return false;
  const isAssigned = separator === '=' || separator === '>';
  if (isAssigned && VARIABLE.test(name)) return !/^\d{1,3}$/.test(value);
  if (PROPERTY.test(value) || /^(-|\.{0,2}\/[a-z_.-]+\/|~\/)/.test(value)) return false;
  if (/^[\d.:]+(ms|s|%)?$/.test(value))
    return separator !== ':' && value.length >= (isPassword(name) ? 4 : 12);
  if (IDENTIFIER.test(value)) return isSecretWord(setting, isAssigned);
  return isAssigned || (value.length >= 6 && /[\d@#%^!-]|[+/].{12}/.test(value));
}

/** One word may be a variable, a type or prose, so it counts only where a config or a log would have it. */
function isSecretWord({ name, separator, value, before, after }: Setting, isAssigned: boolean): boolean {
  const isVariable = /^[a-z]+[A-Z_]/.test(value) && /token|secret|pass|key/i.test(value);
  const isTypeOrConstant = /Token|Credential|_KEY/.test(value);
  if (isVariable || isTypeOrConstant || isEcho(name, value)) return false;
  if (isAssigned) return value.length >= (/^[,)]/.test(after) ? 12 : 4);
  if (mayBeSyntax(name) || separator === ' ') return value.length >= (isPassword(name) ? 6 : 20);
  if (!/^( #|\r?\n|$)/.test(after) || name.startsWith('test_')) return false;
  const startsLine = /(^|\n)[\s+>-]*"?$/.test(before);
  if (separator.includes('=')) return startsLine && value.length >= (isPassword(name) ? 4 : 20);
  return value.length >= (startsLine ? 4 : 9);
}
