import { readCursorCheck, switchCursorCheck } from '../../core/api/cursor-check.ts';
import type { Hub } from '../hub.ts';
import type { CheckWatcher } from './watcher.ts';

export function serveCursorCheck(hub: Hub): void {
  let watcher: CheckWatcher | undefined;
  const announce = (): void => hub.events.publish('changed', { topic: 'cursor-check' });

  hub.api.serve(readCursorCheck, () => ({ check: watcher?.view() ?? null }));
  hub.api.serve(switchCursorCheck, async ({ on }) => {
    const { CheckWatcher } = await import('./watcher.ts');
    watcher?.stop();
    watcher = on ? new CheckWatcher(hub, announce) : undefined;
    announce();
    return {};
  });
}
