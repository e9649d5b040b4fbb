import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { Hub } from '../../../hub/hub.ts';
import type { Table } from '../../../hub/store/table.ts';

/** What is stored of a terminal, under its name. Nothing typed or printed is. */
export const terminalRecord = z.object({
  /** Names its folder and its tmux session. Unlike a name, it is plain ASCII and never used twice. */
  id: z.string().regex(/^t[0-9a-f]+$/),
  /** The tmux that holds it. Without one, the hub does. */
  tmux: z.string().optional(),
  shell: z.string(),
  cwd: z.string(),
  createdAt: z.number(),
  token: z.string().optional(),
});

export type TerminalRecord = z.infer<typeof terminalRecord>;

/**
 * A PTY ends with the hub that holds it. Unless the person quit, as on a crash or a take-over, they are told
 * which terminals went. Gives their names.
 */
export function noticeLost(hub: Hub, records: Table<TerminalRecord>): Set<string> {
  const held = () => [...records.entries()].filter(([, { tmux }]) => !tmux);
  const forgetHeld = async (): Promise<void> => {
    const gone = held();
    for (const [name] of gone) records.delete(name);
    for (const [, { id }] of gone)
      await rm(join(hub.home, 'terminals', id), { recursive: true, force: true });
  };
  hub.onStop((reason) => reason === 'quit' && forgetHeld());

  const lost = held().map(([name]) => name);
  if (lost.length > 0) {
    hub.notices.addLoss('terminals-lost', {
      en: `These terminals ended when the hub restarted: ${lost.join(', ')}. With tmux they would outlive it.`,
      zh: `这些终端已随 Hub 重启而结束：${lost.join('、')}。使用 tmux 可以保留它们。`,
    });
    forgetHeld().catch((error: unknown) => hub.log.error('could not clear a terminal away', error));
  }
  return new Set(lost);
}
