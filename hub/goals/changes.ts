import type { ChangeSummary, FileChange, Goal, GoalSpec } from '../../core/goals/goal.ts';
import { clipToBytes } from '../../core/limits.ts';
import { withoutSecrets } from '../../core/text/without-secrets.ts';
import { matcherOf, pathWithin } from './globs.ts';
import { isTest } from './protection/names.ts';
import { folderTree } from './protection/tree.ts';
import { weakening } from './protection/weakening.ts';
import type { Change, Snapshot, Status } from './snapshot.ts';

const LISTED_CHANGES = 100;
const DIFFED_FILES = 20;
const FILE_DIFF_BYTES = 8000;
/** Far more than is shown, so that no secret is cut in two before it is masked. */
const READ_DIFF_BYTES = 32_000;
const DIFF_BYTES = 24_000;

type Rules = Pick<Goal, 'workspace' | 'protection'> & { spec: Pick<GoalSpec, 'protect' | 'allow'> };

/** Marks each change with the rule that it breaks. The agent is asked to edit `checklist`, so that breaks none. */
export async function judgeChanges(
  snapshot: Snapshot,
  { changes, hidden }: Status,
  { spec: { protect = [], allow }, protection, workspace }: Rules,
  checklist?: string,
): Promise<FileChange[]> {
  const [isProtected, isAllowed] = [matcherOf(protect), matcherOf(allow)];
  const all = [...changes, ...hidden.map((path): Change => ({ path, kind: 'added' }))];
  const weakened = protection ? await weakening(all, protection, snapshot, folderTree(workspace)) : [];
  const isWeakened = new Set(weakened.map(({ path }) => path));
  const exempt = checklist && pathWithin(workspace, checklist);
  return [...weakened, ...changes.filter(({ path }) => !isWeakened.has(path))].map((change): FileChange => {
    const { path, kind } = change;
    if (path === exempt) return change;
    if (isWeakened.has(path)) return { ...change, breach: 'protected' };
    if (isProtected(path))
      return kind === 'added' ? { ...change, underProtected: true } : { ...change, breach: 'protected' };
    if (allow.length > 0 && !isAllowed(path)) return { ...change, breach: 'outside' };
    return protection && isTest(path) ? { ...change, underProtected: true } : change;
  });
}

export async function describeChanges(
  snapshot: Snapshot,
  all: FileChange[],
  { diffAll, secrets }: { diffAll: boolean; secrets: string[] },
): Promise<Omit<ChangeSummary, 'commit'>> {
  const weight = ({ breach, underProtected }: FileChange): number => (breach ? 0 : underProtected ? 1 : 2);
  const listed = all.toSorted((a, b) => weight(a) - weight(b)).slice(0, LISTED_CHANGES);
  const counting = snapshot.lineCounts(listed.filter(({ kind }) => kind !== 'added').map(({ path }) => path));
  const patches: string[] = [];
  for (const change of listed.filter(({ breach }) => breach || diffAll).slice(0, DIFFED_FILES)) {
    const patch = withoutSecrets(await snapshot.patch(change, READ_DIFF_BYTES), secrets);
    patches.push(clipToBytes(patch, FILE_DIFF_BYTES).trimEnd());
  }
  const counts = await counting;
  return {
    files: all.length,
    changes: listed.map((change) => ({ ...change, ...counts.get(change.path) })),
    diff: clipToBytes(patches.filter(Boolean).join('\n'), DIFF_BYTES),
  };
}
