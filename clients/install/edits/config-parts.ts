// The things that we keep in a client's config: MCP servers, hooks and plain settings.
import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../../../core/json.ts';
import type { Localized } from '../../../core/language.ts';
import type { Client } from '../../client.ts';
import { HOOK_TOOL, SERVER_NAME } from '../../names.ts';
import { HELD_HOOK_TIMEOUT_SECONDS } from '../commands.ts';
import { entriesAt, itemsAt, type Path, valueAt } from '../formats/format.ts';
import type { Role } from '../installer.ts';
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

function putServer(draft: Draft, path: Path, wanted: object): void {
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

function withdrawOlder(draft: Draft, table: Path): void {
  for (const [name, entry] of entriesAt(draft.value, table)) {
    if (!servesChat(name, entry)) continue;
    draft.remove([...table, name]);
    draft.note({ en: `remove the older MCP server ${name}`, zh: `移除旧版的 MCP 服务器 ${name}` });
  }
}

/** Our entries in a client's table of MCP servers. */
export function servers(table: Path, entries: Record<string, object>): Part[] {
  const ours: Part = {
    role: 'server',
    apply(draft) {
      for (const [name, entry] of Object.entries(entries)) putServer(draft, [...table, name], entry);
    },
    withdraw: (draft, original) => withdrawFrom(draft, table, original),
    withdrawOlder: (draft) => withdrawOlder(draft, table),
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
    withdrawOlder(draft) {
      for (const table of tablesOf(draft.value)) withdrawOlder(draft, table);
    },
  };
}

const OUR_COMMAND = /(^|[\\/'" ])pchat(\.cmd|\.cjs)?['"]? hook \w+/i;

/** The paths of our handlers for one event, in its list or in a group there. Background wakers are a set of their own. */
export function ourHandlers(root: unknown, event: string, areWakers = false): Path[] {
  return itemsAt(root, ['hooks', event])
    .flatMap((item, index) => [
      ['hooks', event, index],
      ...itemsAt(item, ['hooks']).map((_, inner) => ['hooks', event, index, 'hooks', inner]),
    ])
    .filter((path) => (valueAt(root, [...path, 'asyncRewake']) === true) === areWakers)
    .filter(
      (path) =>
        OUR_COMMAND.test(String(valueAt(root, [...path, 'command']))) ||
        valueAt(root, [...path, 'tool']) === HOOK_TOOL,
    );
}

function removeHandlers(draft: Draft, paths: Path[], original: unknown): void {
  for (const path of paths.toReversed()) {
    const group = path.slice(0, 3);
    const sharesGroup = itemsAt(draft.value, [...group, 'hooks']).length > 1;
    draft.prune(sharesGroup ? path : group, original);
  }
}

/** Ours goes last and then stays in its place, because Codex trusts each hook by its position. */
function putHandler(draft: Draft, event: string, handler: object, group: object | undefined): boolean {
  const [first, ...extra] = ourHandlers(draft.value, event, 'asyncRewake' in handler);
  if (first && extra.length === 0 && isDeepStrictEqual(draft.get(first), handler)) return false;
  removeHandlers(draft, extra, draft.value);
  const end = ['hooks', event, itemsAt(draft.value, ['hooks', event]).length];
  if (first) draft.set(first, handler);
  else draft.set(end, group ? { ...group, hooks: [handler] } : handler);
  return true;
}

function removeExcept(draft: Draft, kept: string[], original: unknown): void {
  const events = entriesAt(draft.value, ['hooks'])
    .map(([event]) => event)
    .filter((event) => !kept.includes(event) && ourHandlers(draft.value, event).length > 0);
  for (const event of events) removeHandlers(draft, ourHandlers(draft.value, event), original);
  const names = events.join(', ');
  if (names) draft.note({ en: `remove our hooks for ${names}`, zh: `移除我们的钩子：${names}` });
}

/** One handler for each of the client's events. `grouped` is Claude Code's layout, with handlers inside a matcher group. */
export function hooks(
  client: Client,
  handlerFor: (event: string) => object,
  layout: 'flat' | 'grouped',
): Part {
  const events = Object.keys({ ...client.hooks?.events, ...client.hooks?.requests });
  return {
    role: 'hooks',
    apply(draft) {
      const names = events
        .filter((event) => putHandler(draft, event, handlerFor(event), layout === 'grouped' ? {} : undefined))
        .join(', ');
      if (names) draft.note({ en: `add hooks for ${names}`, zh: `添加钩子：${names}` });
      removeExcept(draft, events, {});
    },
    withdraw: (draft, original) => removeExcept(draft, [], original),
  };
}

/** A handler that waits in the background, beside those of `hooks`. `matchers` has its events, each with any matcher. */
export function wakers(handler: object, matchers: Record<string, string | undefined>): Part {
  return {
    role: 'hooks',
    apply(draft) {
      const names = Object.entries(matchers)
        .filter(([event, matcher]) => putHandler(draft, event, handler, matcher ? { matcher } : {}))
        .map(([event]) => event)
        .join(', ');
      if (names)
        draft.note({ en: `add the hook that wakes a chat to ${names}`, zh: `添加唤醒对话的钩子：${names}` });
    },
    withdraw(draft, original) {
      for (const event of Object.keys(matchers))
        removeHandlers(draft, ourHandlers(draft.value, event, true), original);
    },
  };
}

/** A plain value, which goes back to what it was. */
export function setting(role: Role, path: Path, value: string | number, why: Localized): Part {
  const shown = `${path.join('.')} = ${JSON.stringify(value)}`;
  return {
    role,
    apply(draft) {
      if (draft.get(path) === value) return;
      draft.set(path, value);
      draft.note({ en: `set ${shown}, ${why.en}`, zh: `设置 ${shown}，${why.zh}` });
    },
    withdraw(draft, original) {
      if (draft.get(path) === value && valueAt(original, path) !== value) draft.restore(path, original);
    },
  };
}

/** One string in a list that the person also uses. */
export function listItem(role: Role, path: Path, item: string, why: Localized): Part {
  const name = path.join('.');
  return {
    role,
    apply(draft) {
      const items = itemsAt(draft.value, path);
      if (items.includes(item)) return;
      draft.set([...path, items.length], item);
      draft.note({ en: `add ${item} to ${name}, ${why.en}`, zh: `在 ${name} 中加入 ${item}，${why.zh}` });
    },
    withdraw(draft, original) {
      const index = itemsAt(draft.value, path).indexOf(item);
      if (index < 0 || itemsAt(original, path).includes(item)) return;
      draft.prune([...path, index], original);
      draft.note({ en: `remove ${item} from ${name}`, zh: `从 ${name} 中移除 ${item}` });
    },
  };
}

/** Changes nothing, and only looks for what would keep us from working. */
export function watchFor(role: Role, obstacles: NonNullable<Part['obstacles']>): Part {
  return { role, apply() {}, withdraw() {}, obstacles };
}

/** A switch of the client's that turns every hook off when it has this value. */
export function hooksSwitch(path: Path, off: boolean): Part {
  const shown = `${path.join('.')} = ${off}`;
  const obstacle = { en: `${shown} turns the hooks off`, zh: `${shown} 关闭了钩子` };
  return watchFor('hooks', (value) => (valueAt(value, path) === off ? [obstacle] : []));
}

/** The same hook, as one that stays open to wake its chat. */
export function wakerHandler<Handler extends { command: string }>(handler: Handler) {
  return { ...handler, command: `${handler.command} --wake`, timeout: HELD_HOOK_TIMEOUT_SECONDS };
}
