import { randomInt } from 'node:crypto';
import type { Secrets } from './connection.ts';

type Code = NonNullable<Secrets['pairing']>;

const VALID_MS = 10 * 60_000;
/** None is easily taken for another. */
const LETTERS = 'ABCDEFGHJKLMNPQRSTUVWXYZ23456789';
const LENGTH = 8;
/** For each sender too, so that one stranger cannot spoil the code. */
const MAX_GUESSES = { each: 5, all: 50 };

/** By code, who sent each wrong one. */
const guesses = new WeakMap<Code, string[]>();

export function newCode(now: number): Code {
  const code = Array.from({ length: LENGTH }, () => LETTERS[randomInt(LETTERS.length)]).join('');
  return { code, expiresAt: now + VALID_MS };
}

/** Whether `text` is the code, in time. Any other text uses up a guess. */
export function isCode(
  pairing: Code | undefined,
  { sender, text }: { sender: string; text: string },
  now: number,
): boolean {
  const given = withoutDressing(text);
  if (!pairing || !given || now > pairing.expiresAt || now < pairing.expiresAt - 2 * VALID_MS) return false;
  const wrong = guesses.get(pairing) ?? [];
  const own = wrong.filter((each) => each === sender);
  if (wrong.length >= MAX_GUESSES.all || own.length >= MAX_GUESSES.each) return false;
  if (given !== pairing.code) guesses.set(pairing, [...wrong, sender]);
  return given === pairing.code;
}

/** A link sends it after `/start`, a phone's keyboard may change its case or width, and Slack keeps a pasted style. */
export function withoutDressing(text: string): string {
  return text
    .normalize('NFKC')
    .toUpperCase()
    .replace(/^\s*\/START|[\s*`-]/g, '');
}
