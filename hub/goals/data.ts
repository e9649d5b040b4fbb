import { isRecord } from '../../core/json.ts';
import { type Localized, plural } from '../../core/language.ts';
import type { DataDeclaration } from '../data.ts';

export const goalsData: DataDeclaration = {
  tables: {
    goals: {
      perSession: true,
      userMade: true,
      // The diff of a protected file may show a secret.
      onBackup: (goal) => (isRecord(goal.survey) ? { ...goal, survey: { ...goal.survey, diff: '' } } : goal),
      onRestore: (goal, { relocate }) => relocate(goal),
      folder: {
        parent: 'snapshots',
        field: 'snapshot',
        namePattern: '[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}',
        nameOf: ({ id, end }) => (!end && typeof id === 'string' ? id : undefined),
        rebuild: async (...args) => (await import('./snapshot.ts')).rebuildSnapshot(...args),
      },
    },
    checklists: { perSession: true, onRestore: (checklist, { relocate }) => relocate(checklist) },
  },
  // Names and hashes. Its objects are copies of the workspace's files, a `.env` perhaps among them.
  files: { snapshots: { backup: 'snapshots/*/{index,facts.json,info/exclude}', withTables: true } },
  restoreSteps: ({ brokenFolders }) => (brokenFolders > 0 ? [setAgain(brokenFolders)] : []),
};

const setAgain = (count: number): Localized => ({
  en: `Git could not rebuild the snapshot of ${plural(count, 'goal')}. Set each again.`,
  zh: `有 ${count} 个目标的快照无法用 git 重建，请重新设定这些目标。`,
});
