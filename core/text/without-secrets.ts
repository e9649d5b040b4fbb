// The one mask for secrets in text that a program or a service has produced.
import { isOrdinary, isSecretName, maskSettings } from './secret-settings.ts';

export const MASK = '[redacted]';
/** Lists the variables that a child was granted by name, so that whoever reads its output can mask them. */
export const GRANTED_NAMES = 'PCHAT_GRANTED_ENV';

/** Shorter ones, such as a path's `v2`, are ordinary words too. */
const SHORTEST_PIECE = 8;
const SHORTEST_VALUE = 4;
/** Of the longest private key, with what a log puts before each line. */
const KEY_BLOCK_CHARS = 16_000;

/** Each matches only the secret, or has what leads up to it as its one group. */
const SHAPES = [
  /\b(?:sk-(?:ant|proj|or)-[\w-]{8,}|sk-(?=[\w-]{0,40}\d|\w{20})[\w-]{20,}|[sr]k_(?:live|test)_\w{10,}|whsec_\w{16,})/,
  /\b(?:gh[pousr]_[A-Za-z\d]{16,}|github_pat_\w{20,}|glpat-[\w-]{16,}|(?:npm|hf|gsk)_[A-Za-z\d]{30,})/,
  /\b(?:xox[a-z]-[\w-]{10,}|xapp-\d-[\w-]{10,}|(?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{30,}|ya29\.[\w.-]{20,})/,
  /\b(?:pypi-AgE[\w-]{20,}|xai-[A-Za-z\d]{30,}|SG\.[\w-]{16,64}\.[\w-]{16,})/,
  /(\/#(?:key|ticket)=)[\w-]{32,}|\bpchat_(?:browser|device)_\w{32,}/,
  // A JSON web token, and a Telegram bot's.
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|(?<!\d)\d{8,12}:AA[\w-]{30,}/,
  /(hooks\.slack\.com\/services\/|\/open-apis\/bot\/v2\/hook\/|discord\.com\/api\/webhooks\/)[\w/-]{16,}/,
  /(authorization\\?["']?[:= ]{1,4}\\?["']?(?:bearer|basic|token|bot) )[\w.~+/=-]{6,}/i,
  /(authorization\\?["']?: ?\\?["']?|\bbearer )(?=[\w.~+/-]{0,40}\d|\w{20})[\w.~+/=-]{12,}/i,
  /(\bcurl\b[^\n]{0,200}? (?:-u|--user) ["']?[\w.@-]{1,100}:)[\w.~+/=@!#%^*-]+/,
  /(\b(?:mysql|mariadb)\w{0,5} (?:[^\n;|&]{0,200}? )?-p["']?)[\w.~+/=@!#%^*-]+/,
  /([?&](?:sig|signature|X-Amz-Signature|key)=)[\w.%+/=-]{20,}/,
  // Go's address of a MySQL server.
  /(\b\w{1,64}:)[\w.~+=!#%^*-]{1,200}(?=@tcp\()/,
].map(({ source, flags }) => new RegExp(source, `${flags}g`));

/** JSON may escape the slashes, and URL encoders leave an apostrophe in a password as it is. */
const AFTER_SCHEME = /(?<=:\/\/|:\\\/\\\/)(?:[^\s"'`<>\\:]|:(?!\/\/)|'(?=[\w%!~*.-]{0,64}@)){1,4096}/g;
/** What a shell or a template has yet to fill in. */
const PLACEHOLDER = /^\$\w+$|\$[({]|^\{.*\}$|^%(\(\w+\))?s$/;
const COOKIES = /\bcookie["']?: ["']?[\w.%+/=:; -]+/gi;
const KEY_MARKER = /(-----(?:BEGIN|END) [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----)/;

/**
 * `text` without the `known` values, and without whatever looks like a secret. Strip colours before this, and
 * clip only after it.
 */
export function withoutSecrets(text: string, known: readonly string[] = []): string {
  const shapeless = SHAPES.reduce(
    (rest, shape) => rest.replace(shape, (_, lead: unknown) => (typeof lead === 'string' ? lead : '') + MASK),
    maskKeyBlocks(withoutValues(text, known)),
  )
    .replace(AFTER_SCHEME, maskUserInfo)
    .replace(COOKIES, (header) => header.replace(/=[\w.%+/=:-]{16,}/g, `=${MASK}`));
  return maskSettings(shapeless, MASK);
}

/** The same for text that is still arriving, whose end may be the start of a secret. */
export function withoutSecretsSoFar(text: string, known: readonly string[]): string {
  const begun = known.map((value) => {
    const from = text.lastIndexOf(value.slice(0, SHORTEST_VALUE));
    return from >= 0 && value.startsWith(text.slice(from)) ? from : text.length;
  });
  return withoutSecrets(text.slice(0, Math.min(text.length, ...begun)), known);
}

/** `text` without the `known` values: as they are, line by line, and as a URL, JSON or base64 has them. */
function withoutValues(text: string, known: readonly string[]): string {
  const forms = new Set(known.flatMap(formsOf).filter((form) => text.includes(form)));
  if (forms.size === 0) return text;
  const patterns = [...forms]
    .sort((a, b) => b.length - a.length)
    .map((form) => {
      const literal = form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
      return form.length < SHORTEST_PIECE ? `(?<![A-Za-z\\d])${literal}(?![A-Za-z\\d])` : literal;
    });
  return text.replace(new RegExp(patterns.join('|'), 'g'), MASK);
}

/** For what leaves the hub. `isToken` tells a token inside a longer word from a name such as `product_20240101`. */
export function withoutTokens(text: string, isToken: (token: string) => boolean = () => false): string {
  return text.replace(
    /(?<=([a-z])?)ct\\?_([\da-f]{8})/gi,
    (whole, letter: string | undefined, digits: string) =>
      !letter || isToken(`ct_${digits.toLowerCase()}`) ? 'ct_…' : whole,
  );
}

/** The values in `env` to keep out of a child's output: granted ones, secret-named ones, URLs' passwords. */
export function secretsIn(
  env: Record<string, string | undefined>,
  granted: readonly string[] = env[GRANTED_NAMES]?.split(',') ?? [],
): string[] {
  return Object.entries(env).flatMap(([name, value = '']) => {
    const passwords = (value.match(AFTER_SCHEME) ?? []).flatMap((rest) => secretOfUrl(rest)?.secret ?? []);
    // A setting such as NODE_ENV=ci or WORKERS=4 is granted in the same way as a secret.
    const isWhole =
      isSecretName(name) || (granted.includes(name) && !/^([a-z]{0,5}|[\d.]{0,5})$/i.test(value));
    return [...(isWhole ? [value] : []), ...passwords, ...passwords.map(percentDecoded)];
  });
}

/** A service may quote a request that it refuses, escaped in its own way, so each run of letters and digits counts. */
export function piecesOf(...secrets: (string | undefined)[]): string[] {
  return secrets
    .flatMap((secret = '') => [secret, ...secret.split(/[^\w-]+/)])
    .filter((piece) => piece.length >= SHORTEST_PIECE);
}

function formsOf(given: string): string[] {
  const value = given.trim().replace(/\p{Surrogate}/gu, '');
  if (value.length < SHORTEST_VALUE || isOrdinary(value)) return [];
  const lines = value.split(/\s*\n\s*/).filter((line) => line.length >= SHORTEST_PIECE);
  const bytes = Array.from(new TextEncoder().encode(value), (byte) => String.fromCharCode(byte)).join('');
  // Its last characters depend on what follows, such as the line break that `echo` adds.
  const base64 = btoa(bytes).slice(0, Math.floor((bytes.length * 4) / 3));
  const encoded = [encodeURIComponent(value), JSON.stringify(value).slice(1, -1), base64];
  return [value, ...lines, ...encoded.filter((form) => form.length >= SHORTEST_PIECE)];
}

function percentDecoded(text: string): string {
  return new URLSearchParams(`v=${text.replace(/[+&]/g, encodeURIComponent)}`).get('v') ?? text;
}

/** In what follows `://`. A long name with no password is a token, where `git@` names an account. */
function secretOfUrl(rest: string): { at: number; secret: string } | undefined {
  const [, user, password] = /^([^/:[]*:)(?!\d+[/,?#])([^/]+|[^@]+)@/.exec(rest) ?? [];
  if (user && password) return PLACEHOLDER.test(password) ? undefined : { at: user.length, secret: password };
  const token = /^[\w-]{21,}(?=@)/.exec(rest)?.[0];
  return token ? { at: 0, secret: token } : undefined;
}

function maskUserInfo(rest: string): string {
  const found = secretOfUrl(rest);
  if (!found) return rest;
  // A whole word between two of a shell's separators may be a command, and stays in sight.
  const masked = found.secret.replace(/^[^;|&]+|[^;|&]+$/g, MASK);
  return rest.slice(0, found.at) + masked + rest.slice(found.at + found.secret.length);
}

/** Either marker will do, since the other may have been cut off. */
function maskKeyBlocks(text: string): string {
  const maskLines = (part: string): string => part.replace(/(?<!\\)[A-Za-z\d/][A-Za-z\d+/=]{31,}/g, MASK);
  return text
    .split(KEY_MARKER)
    .map((part, at, parts) => {
      if (at % 2 === 1) return part;
      if (parts[at + 1]?.includes('END')) {
        const lastLine = /(?<=\[redacted\](?:\s|\\[rn]){1,20}[+-]?)[A-Za-z\d+/=]+(?=(?:\s|\\[rn])*[+-]?$)/;
        const block = maskLines(part.slice(-KEY_BLOCK_CHARS)).replace(lastLine, MASK);
        return part.slice(0, -KEY_BLOCK_CHARS) + block;
      }
      if (!parts[at - 1]?.includes('BEGIN')) return part;
      return maskLines(part.slice(0, KEY_BLOCK_CHARS)) + part.slice(KEY_BLOCK_CHARS);
    })
    .join('');
}
