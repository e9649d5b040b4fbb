import { join } from 'node:path';

/** Files and not tables of the store, because the brain also runs with no hub. */
export function brainPaths(home: string) {
  const folder = join(home, 'brain');
  return {
    settings: join(folder, 'settings.json'),
    key: join(folder, 'api.key'),
    conversations: join(folder, 'conversations.json'),
    images: join(folder, 'images'),
    /** True only while the lock is held. */
    process: join(folder, 'process.json'),
    locks: join(folder, 'locks'),
    /** Outside `folder`, since what the agent writes there is the person's. */
    workspace: join(home, 'brain-workspace'),
    log: join(home, 'logs', 'brain.log'),
  };
}
