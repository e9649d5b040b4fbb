// What a goal's changes are judged against: its protected paths, its default protection and its numbers.
import type { Goal, GoalSpec, Protection } from '../../core/goals/goal.ts';
import { judgeChanges } from './changes.ts';
import { baseOf, behindLinks, matcherOf } from './globs.ts';
import { countsKept, isUncounted, withCounts } from './protection/counts.ts';
import { isManifest } from './protection/manifests.ts';
import { isCode, isTest, mayBeReport, settingsScope } from './protection/names.ts';
import { reach } from './protection/reach.ts';
import { folderTree } from './protection/tree.ts';
import { weakening } from './protection/weakening.ts';
import { addedPaths, type Snapshot } from './snapshot.ts';
import type { Place } from './verifier.ts';
import { needsOutput, runAll, withFloors } from './verifier.ts';

export interface Terms {
  spec: GoalSpec;
  workspace: string;
  /** The goal that the snapshot was taken for. What it protected is not forgiven by a change of terms. */
  earlier?: Goal;
  /** The floors that have no minimum are measured again, and do not keep the earlier goal's. */
  isAccepting?: boolean;
}

export type InTurn = <Result>(job: (place: Place) => Promise<Result>) => Promise<Result>;
type Baseline = Pick<Goal, 'spec' | 'unmatched' | 'protection'>;

const unique = <Item>(items: Item[]): Item[] => [...new Set(items)];

export async function settleBaseline(
  snapshot: Snapshot | undefined,
  terms: Terms,
  inTurn: InTurn,
): Promise<Baseline> {
  const { workspace, earlier, isAccepting } = terms;
  const floors = terms.spec.floors.map((floor) => {
    const same = earlier?.spec.floors.find(
      ({ pattern, command }) => pattern === floor.pattern && command === floor.command,
    );
    return { ...floor, min: floor.min ?? (isAccepting ? undefined : same?.min) };
  });
  const given = { ...terms.spec, floors };
  if (!snapshot) return measured({ spec: given, unmatched: [] }, undefined, inTurn);

  const { spec, unmatched } = await namedPaths(snapshot, given, workspace);
  if (spec.protect?.length === 0) return measured({ spec, unmatched }, snapshot, inTurn);
  const protection = await defaultProtection(snapshot, terms);
  return measured({ spec, unmatched, protection }, snapshot, inTurn);
}

/** Follows the links in the paths that the person named, and has the snapshot watch the ignored files among them. */
async function namedPaths(snapshot: Snapshot, given: GoalSpec, workspace: string): Promise<Baseline> {
  const follow = (globs: string[] = []) => Promise.all(globs.map((glob) => behindLinks(glob, workspace)));
  const both = (globs: string[], real: (string | undefined)[]): string[] =>
    unique([...globs, ...real]).filter((glob) => glob !== undefined);
  const real = await follow(given.protect);
  const protect = given.protect && both(given.protect, real);
  const spec = { ...given, protect, allow: both(given.allow, await follow(given.allow)) };
  if (!protect?.length) return { spec, unmatched: [] };

  // An ignored file is protected when a pattern names it, or an ignored folder that holds it.
  const listed = await snapshot.paths();
  const isListed = (base: string): boolean =>
    listed.some((path) => path === base || path.startsWith(`${base}/`));
  const bases = protect.map(baseOf).filter((base) => base && !isListed(base));
  const ignored = (await snapshot.ignoredAt(bases)).filter(matcherOf(protect));
  await snapshot.store(ignored, { copy: false });
  const files = [...listed, ...ignored];
  const matchesNone = (glob?: string): boolean => !glob || !files.some(matcherOf([glob]));
  return { spec, unmatched: given.protect?.filter((_, at) => matchesNone(real[at])) ?? [] };
}

async function defaultProtection(
  snapshot: Snapshot,
  { spec, workspace, earlier, isAccepting }: Terms,
): Promise<Protection> {
  const tree = folderTree(workspace, await snapshot.paths());
  const commands = [...spec.verify, ...spec.floors].flatMap(({ command }) => command ?? []);
  const { testCommands, ...found } = await reach(commands, tree);
  for (const link of await snapshot.links()) {
    const kind = isTest(link) ? 'tests' : settingsScope(link, found.tools) && 'files';
    const target = kind && (await tree.resolve(link));
    if (kind && target) found[kind].push(target);
  }

  const before = earlier?.protection;
  const held = new Set(await tree.paths());
  const status = await snapshot.status();
  // What has broken a rule goes on doing so, even if the new terms do not name it.
  const changes = earlier && !isAccepting ? await judgeChanges(snapshot, status, earlier) : [];
  const breached = changes.filter(
    ({ breach }) => breach === 'protected' || (breach && spec.allow.length === 0),
  );
  const protection: Protection = {
    files: unique([...(before?.files ?? []), ...found.files]),
    tests: unique([...(before?.tests ?? []), ...found.tests]),
    absent: unique([...(before?.absent ?? []), ...found.absent]).filter((path) => !held.has(path)),
    built: before?.built ?? found.built,
    tools: unique([...(before?.tools ?? []), ...found.tools]),
    parts: { ...before?.parts },
    counts: countsKept(
      earlier,
      spec.verify.map(({ command }) => command),
      testCommands,
    ),
  };
  for (const [path, names] of Object.entries(found.parts))
    protection.parts[path] = unique([...(protection.parts[path] ?? []), ...names]);
  const stillCaught = await weakening(breached, protection, snapshot, tree);
  for (const { path } of breached)
    if (!stillCaught.some((each) => each.path === path)) protection.files.push(path);

  // Git ignores some of what is protected. Under an earlier protection, such a file may be the agent's.
  const isNew = (path: string): boolean =>
    !before?.files.includes(path) && !breached.some((each) => each.path === path);
  const ignored = await snapshot.ignoredAt(found.files.filter((path) => !held.has(path) && isNew(path)));
  if (!before) {
    const folders = status.hidden.filter((path) => path.endsWith('/') && /(^|\/)(tests?|spec)\/$/.test(path));
    const matters = (path: string): boolean =>
      (isTest(path) && isCode(path)) ||
      isManifest(path, protection) ||
      settingsScope(path, protection.tools) !== undefined;
    ignored.push(...[...status.hidden, ...(await snapshot.ignoredAt(folders))].filter(matters));
  }
  await snapshot.store(ignored, { copy: false });
  return protection;
}

/** Gives the floors their numbers. The tests are counted too, if that takes a run of the verifier. */
async function measured(
  baseline: Baseline,
  snapshot: Snapshot | undefined,
  inTurn: InTurn,
): Promise<Baseline> {
  const { spec, protection } = baseline;
  if (spec.floors.every(({ min }) => min !== undefined)) return baseline;
  const verify = spec.floors.some(needsOutput) ? spec.verify : [];
  return inTurn((place) =>
    excusingOutput(snapshot, protection, async () => {
      const all = await runAll({ ...spec, verify }, place, { stopAtFailure: false });
      return {
        ...baseline,
        spec: await withFloors(spec, all, place),
        protection: protection && (await withCounts(protection, all, place.workspace)),
      };
    }),
  );
}

/**
 * Runs the commands once, as far as that is needed to count the tests. Once it `isLate` the agent is at work too,
 * so no change is put down to the run.
 */
export function counted(
  { spec, protection }: Required<Pick<Goal, 'spec' | 'protection'>>,
  snapshot: Snapshot | undefined,
  place: Place,
  isLate: () => boolean,
): Promise<Protection> {
  const last = spec.verify.findLastIndex(({ command }) => isUncounted(protection, command));
  const job = async (): Promise<Protection> => {
    const all = await runAll({ ...spec, verify: spec.verify.slice(0, last + 1) }, place, {
      stopAtFailure: false,
    });
    const trusted = isLate() ? all.map((ran) => ({ ...ran, silentFiles: [] })) : all;
    return withCounts(protection, trusted, place.workspace);
  };
  return excusingOutput(snapshot, protection, job, isLate);
}

/** What `job` writes, new files and reports, is not held against the agent. */
async function excusingOutput<Result>(
  snapshot: Snapshot | undefined,
  protection: Protection | undefined,
  job: () => Promise<Result>,
  isLate = (): boolean => false,
): Promise<Result> {
  if (!snapshot) return job();
  const known = addedPaths((await snapshot.status()).changes);
  const reports = (await snapshot.paths()).filter(
    (path) => mayBeReport(path) && !protection?.files.includes(path),
  );
  const excuseWritten = snapshot.watchReports(reports);
  const result = await job();
  if (isLate()) return result;
  await excuseWritten();
  await snapshot.excuseNewFiles(known);
  return result;
}
