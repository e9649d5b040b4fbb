import type { Session } from '../../core/session/session.ts';
import { WordedError } from '../../core/wording/errors.ts';

/** A folder of the same name on this machine is another copy, and says nothing of the agent's work. */
export function requireLocal({ isRemote }: Session): void {
  if (!isRemote) return;
  throw new WordedError(409, 'remote_workspace', {
    en: 'This agent is on another machine, so the hub cannot see its files. For a goal or a checklist, run the hub beside the agent.',
    zh: '这个 Agent 在另一台机器上，Hub 看不到它的文件。要使用目标或清单，请在 Agent 所在的机器上运行 Hub。',
  });
}
