import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../../../core/json.ts';
import { SERVER_NAME } from '../../names.ts';
import { entriesAt, type Path, valueAt } from '../formats/format.ts';
import type { Draft, Part } from './config-file.ts';

function wordsOf(entry: unknown): string[] {
  return [valueAt(entry, ['command']), valueAt(entry, ['args'])]
    .flat()
    .filter((word) => typeof word === 'string');
}

function runsOurServer(entry: unknown): boolean {
  const words = wordsOf(entry);
  return words.includes('mcp') && words.some((word) => /(^|[\\/])pchat(\.cmd|\.cjs)?$/i.test(word));
}

/** Any entry that serves the chat tools: ours under another name, or one of persistent-chat 1.x. */
function servesChat(name: string, entry: unknown): boolean {
  const words = wordsOf(entry);
  if (runsOurServer(entry)) return !/--toolset[ =](?!chat)/.test(words.join(' '));
  const isOlder = words.some((word) => /[\\/]\.persistent-chat-local[\\/].*\.[cm]?js$/.test(word));
  return isOlder || /^(user-)?persistent[-_ ]?chat([-_ ](local|mcp|old|v?\d+))?$/i.test(name);
}

/** Keys that the person has added to our entry stay. */
function merge(current: unknown, wanted: unknown): unknown {
  if (!isRecord(current) || !isRecord(wanted)) return wanted;
  const merged = Object.entries(wanted).map(([key, value]) => [key, merge(current[key], value)]);
  return { ...current, ...Object.fromEntries(merged) };
}

function removeDuplicates(draft: Draft, table: Path, kept: string[]): void {
  for (const [name, entry] of entriesAt(draft.value, table)) {
    if (kept.includes(name) || !servesChat(name, entry)) continue;
    draft.remove([...table, name]);
    draft.note({ en: `remove the duplicate MCP server ${name}`, zh: `移除重复的 MCP 服务器 ${name}` });
  }
}

function put(draft: Draft, path: Path, wanted: object): void {
  const name = path.at(-1);
  const current = draft.get(path);
  const entry = runsOurServer(current) ? merge(current, wanted) : wanted;
  const repeats = draft.format.repeats?.(draft.text, path);
  if (!repeats && isDeepStrictEqual(current, entry)) return;
  if (repeats) draft.remove(path);
  draft.set(path, entry);
  const keys = Object.keys(wanted).join(', ');
  draft.note(
    current === undefined
      ? { en: `add the MCP server ${name} (${keys})`, zh: `添加 MCP 服务器 ${name}（${keys}）` }
      : { en: `replace the MCP server ${name} (${keys})`, zh: `替换 MCP 服务器 ${name}（${keys}）` },
  );
}

function withdrawFrom(draft: Draft, table: Path, original: unknown): void {
  const replaced = entriesAt(original, table).filter(([name, entry]) => servesChat(name, entry));
  for (const [name, entry] of entriesAt(draft.value, table)) {
    if (!runsOurServer(entry)) continue;
    draft.prune([...table, name], original);
    draft.note({ en: `remove the MCP server ${name}`, zh: `移除 MCP 服务器 ${name}` });
  }
  for (const [name, entry] of replaced) {
    if (draft.get([...table, name]) !== undefined) continue;
    draft.set([...table, name], entry);
    draft.note({ en: `put back the earlier MCP server ${name}`, zh: `恢复原先的 MCP 服务器 ${name}` });
  }
}

/** Our entries in a client's table of MCP servers. */
export function servers(table: Path, entries: Record<string, object>): Part[] {
  const ours: Part = {
    role: 'server',
    apply(draft) {
      for (const [name, entry] of Object.entries(entries)) put(draft, [...table, name], entry);
    },
    withdraw: (draft, original) => withdrawFrom(draft, table, original),
    obstacles(value) {
      const entry = valueAt(value, [...table, SERVER_NAME]);
      if (valueAt(entry, ['enabled']) !== false && valueAt(entry, ['disabled']) !== true) return [];
      return [{ en: `the MCP server ${SERVER_NAME} is disabled`, zh: `MCP 服务器 ${SERVER_NAME} 已被停用` }];
    },
  };
  const apply = (draft: Draft): void => removeDuplicates(draft, table, Object.keys(entries));
  return [ours, { role: 'duplicates', apply, withdraw() {} }];
}

/** Tables that the client also reads, where another chat server would override ours or double it. */
export function noServers(tablesOf: (value: unknown) => Path[]): Part {
  return {
    role: 'duplicates',
    apply(draft) {
      for (const table of tablesOf(draft.value)) removeDuplicates(draft, table, []);
    },
    withdraw(draft, original) {
      for (const table of tablesOf(draft.value)) withdrawFrom(draft, table, original);
    },
  };
}
