import { resolve } from 'node:path';
import { parseInput } from '../../../core/api/parse.ts';
import { ApiError } from '../../../core/errors.ts';
import { type BrainChange, brainChange, DEFAULT_BRAIN_SETTINGS } from '../core/api.ts';
import { absoluteIfPath } from '../hub/settings.ts';

/** The type of a setting's default says how to read its text. */
function valueFor(name: string, usual: unknown, text: string): unknown {
  if (name === 'agentPath') return absoluteIfPath(text);
  if (name === 'workspace') return text && resolve(text);
  if (Array.isArray(usual)) return text.split(/[\s,]+/).filter(Boolean);
  if (typeof usual === 'number') return text ? Number(text) : text;
  const word = text.toLowerCase();
  return typeof usual === 'boolean' && /^(on|true|off|false)$/.test(word) ? /^(on|true)$/.test(word) : word;
}

export function parseAssignments(words: string[]): BrainChange {
  const entries = words.map((word) => {
    const [, given, text = ''] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
    if (!given)
      throw new ApiError(400, 'invalid_input', {
        en: `Expected NAME=VALUE, not "${word}".`,
        zh: `应为 NAME=VALUE，而不是“${word}”。`,
      });
    const [name = given, usual] =
      Object.entries(DEFAULT_BRAIN_SETTINGS).find(([known]) => known.toLowerCase() === given.toLowerCase()) ??
      [];
    return [name, valueFor(name, usual, text.trim())];
  });
  return parseInput(brainChange, Object.fromEntries(entries));
}
