import { isDeepStrictEqual } from 'node:util';
import type { Client } from '../../client.ts';
import { entriesAt, itemsAt, type Path, valueAt } from '../formats/format.ts';
import type { Draft, Part } from './config-file.ts';

const OUR_COMMAND = /(^|[\\/'" ])pchat(\.cmd|\.cjs)?['"]? hook \w+/i;

/** The paths of our handlers for one event, whether they sit in its list or in a group there. */
export function ourHandlers(root: unknown, event: string): Path[] {
  return itemsAt(root, ['hooks', event])
    .flatMap((item, index) => [
      ['hooks', event, index],
      ...itemsAt(item, ['hooks']).map((_, inner) => ['hooks', event, index, 'hooks', inner]),
    ])
    .filter((path) => OUR_COMMAND.test(String(valueAt(root, [...path, 'command']))));
}

function removeHandlers(draft: Draft, paths: Path[], original: unknown): void {
  for (const path of paths.toReversed()) {
    const group = path.slice(0, 3);
    const sharesGroup = itemsAt(draft.value, [...group, 'hooks']).length > 1;
    draft.prune(sharesGroup ? path : group, original);
  }
}

/** Ours goes last and then stays in its place, because Codex trusts each hook by its position. */
function put(draft: Draft, event: string, handler: object, grouped: boolean): boolean {
  const [first, ...extra] = ourHandlers(draft.value, event);
  if (first && extra.length === 0 && isDeepStrictEqual(draft.get(first), handler)) return false;
  removeHandlers(draft, extra, draft.value);
  const end = ['hooks', event, itemsAt(draft.value, ['hooks', event]).length];
  if (first) draft.set(first, handler);
  else draft.set(end, grouped ? { hooks: [handler] } : handler);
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
  const events = Object.keys(client.hooks?.events ?? {});
  return {
    role: 'hooks',
    apply(draft) {
      const names = events
        .filter((event) => put(draft, event, handlerFor(event), layout === 'grouped'))
        .join(', ');
      if (names) draft.note({ en: `add hooks for ${names}`, zh: `添加钩子：${names}` });
      removeExcept(draft, events, {});
    },
    withdraw: (draft, original) => removeExcept(draft, [], original),
  };
}
