import { ApiError } from '../../core/errors.ts';
import { isRecord } from '../../core/json.ts';
import type { Localized } from '../../core/language.ts';
import { more } from '../../core/safety-settings.ts';
import { isFromPerson, pendingMessages } from '../../core/session/message.ts';
import type { Session } from '../../core/session/session.ts';
import { chooseLanguage } from '../../host/language.ts';
import type { DataDeclaration, Restoring } from '../data.ts';

const HELD: Localized = {
  en: 'This run was restored from a backup with messages still waiting. Reply to let it go on.',
  zh: '这次运行从备份恢复，仍有消息在排队。回复后才会继续。',
};

export const runsData: DataDeclaration = {
  tables: {
    runs: {
      perSession: true,
      userMade: true,
      onBackup: withoutUrlCredentials,
      onRestore: (run, { relocate }) =>
        relocate({ ...run, state: 'resting', lease: undefined, merge: undefined }),
      onRestoreSession: holdQueue,
    },
    runLimits: { safety: { '': more } },
  },
  files: { worktrees: { relocated: true } },
  // It has yet to stop, or to put its worktree away.
  blocksRetiring(token, store) {
    const runs = store.uncheckedTable('runs');
    const run = runs.has(token) && runs.get(token);
    if (!isRecord(run) || (run.lease === undefined && run.state === 'resting')) return undefined;
    return new ApiError(409, 'run_not_over', {
      en: `${token} has a headless run that is not over. End it, and try again in a moment.`,
      zh: `${token} 的无界面运行还没有结束。请先结束它，稍后再试。`,
    });
  },
};

/** `git@` names an account, where a long name alone is a token. */
export function withoutUrlCredentials(row: object): unknown {
  const hide = (userInfo: string) => (userInfo.includes(':') || userInfo.length > 20 ? 'REMOVED@' : userInfo);
  return JSON.parse(JSON.stringify(row).replace(/(?<=:\/\/)[^\s/"\\]+@/g, hide));
}

/** The person's messages pass a pause, and would start the run's agent. They do not pass an open question. */
function holdQueue(row: Session, { tables, createdAt }: Restoring): Session {
  if (row.dialogueState === 'ENDED' || !pendingMessages(row).some(isFromPerson)) return row;
  const settings = tables.get('settings')?.get('general');
  const reason = HELD[chooseLanguage(isRecord(settings) ? `${settings.language}` : '')];
  const queue = Object.entries(row.queue).map(([key, entry]) => [key, { ...entry, answers: undefined }]);
  return {
    ...row,
    attention: { kind: 'question', cause: 'restore', reason, since: createdAt },
    queue: Object.fromEntries(queue),
    outgoing: row.outgoing && { ...row.outgoing, answers: undefined, closed: undefined },
  };
}
