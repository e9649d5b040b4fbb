// The gate's entries are in the person's own hooks.json. In a project's, the agent could edit them away.
import { isDeepStrictEqual } from 'node:util';
import { HELD_HOOK_TIMEOUT_SECONDS, launcherLine } from '../../install/commands.ts';
import type { Draft, Part } from '../../install/edits/config-file.ts';
import { itemsAt, valueAt } from '../../install/formats/format.ts';
import type { Machine } from '../../install/installer.ts';
import { readAllowlists } from './allowlists.ts';

const EVENTS = ['beforeShellExecution', 'beforeMCPExecution', 'preToolUse'];
const OUR_COMMAND = /pchat(\.cmd)?['"]? gate check$/;

const isOurs = (handler: unknown): boolean => OUR_COMMAND.test(String(valueAt(handler, ['command'])));
const oursAt = (draft: Draft, event: string): unknown[] =>
  itemsAt(draft.value, ['hooks', event]).filter(isOurs);

function remove(draft: Draft, event: string, original: unknown): void {
  const handlers = itemsAt(draft.value, ['hooks', event]);
  for (const [index, handler] of [...handlers.entries()].toReversed())
    if (isOurs(handler)) draft.prune(['hooks', event, index], original);
}

function withdraw(draft: Draft, original: unknown): void {
  if (EVENTS.every((event) => oursAt(draft, event).length === 0)) return;
  for (const event of EVENTS) remove(draft, event, original);
  draft.note({ en: "remove the gate's hooks", zh: '移除把关的钩子' });
}

/** They are there for as long as any project is gated. */
export function gateHooks(machine: Machine): Part {
  const handler = {
    // Not `pchat hook`, for which the launcher says "go ahead" when the program is gone.
    command: launcherLine(machine, 'gate check'),
    timeout: HELD_HOOK_TIMEOUT_SECONDS,
    failClosed: true,
  };
  return {
    role: 'hooks',
    withdraw,
    apply(draft) {
      if (Object.keys(readAllowlists(machine.home)).length === 0) return withdraw(draft, {});
      const stale = EVENTS.filter((event) => !isDeepStrictEqual(oursAt(draft, event), [handler]));
      for (const event of stale) {
        remove(draft, event, draft.value);
        draft.set(['hooks', event, itemsAt(draft.value, ['hooks', event]).length], handler);
      }
      if (stale.length > 0) draft.note({ en: "add the gate's hooks", zh: '添加把关的钩子' });
    },
  };
}
