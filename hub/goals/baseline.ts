// What a goal's changes are judged against: its protected paths, its default protection and its numbers.
import type { Goal, GoalSpec, Protection } from '../../core/goals/goal.ts';
import { judgeChanges } from './changes.ts';
import { baseOf, behindLinks, matcherOf } from './globs.ts';
import { countsKept, withCounts } from './protection/counts.ts';
import { isManifest } from './protection/manifests.ts';
import { isCode, isTest, mayBeReport, settingsScope } from './protection/names.ts';
import { reach } from './protection/reach.ts';
import { folderTree } from './protection/tree.ts';
import { weakening } from './protection/weakening.ts';
import { addedPaths, type Snapshot } from './snapshot.ts';
import { type CommandContext, runAll, withFloors } from './verifier.ts';

export interface BaselineRequest {
  spec: GoalSpec;
  workspace: string;
  /** The goal that the snapshot was taken for. What it protected is not forgiven by a change of the goal. */
  earlier?: Goal;
  /** The floors that have no minimum are measured again, and do not keep the earlier goal's. */
  isAccepting?: boolean;
}

type Rules = Pick<Goal, 'spec' | 'unmatched' | 'protection'>;

const unique = <Item>(items: Item[]): Item[] => [...new Set(items)];

export async function rulesFor(snapshot: Snapshot | undefined, request: BaselineRequest): Promise<Rules> {
  const { workspace, earlier, isAccepting } = request;
  const floors = request.spec.floors.map((floor) => {
    const same = earlier?.spec.floors.find(
      ({ pattern, command }) => pattern === floor.pattern && command === floor.command,
    );
    return { ...floor, min: floor.min ?? (isAccepting ? undefined : same?.min) };
  });
  const given = { ...request.spec, floors };
  if (!snapshot) return { spec: given, unmatched: [] };

  const named = await namedPaths(snapshot, given, workspace);
  if (named.spec.protect?.length === 0) return named;
  return { ...named, protection: await defaultProtection(snapshot, request) };
}

/** Follows the links in the paths that the person named, and has the snapshot watch the ignored files among them. */
async function namedPaths(snapshot: Snapshot, given: GoalSpec, workspace: string): Promise<Rules> {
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
  { spec, workspace, earlier, isAccepting }: BaselineRequest,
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
  // What has broken a rule goes on doing so, even if the changed goal does not name it.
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
    counts: countsKept(earlier, spec, testCommands),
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

/**
 * Runs `verify` once, to count the tests and give the floors their numbers. The new files and reports that it writes
 * are not held against the agent. Once it `isLate` the agent is at work too, so no change is put down to the run.
 */
export async function measureBaseline(
  { spec, protection }: Rules,
  verify: GoalSpec['verify'],
  snapshot: Snapshot | undefined,
  context: CommandContext,
  isLate = (): boolean => false,
): Promise<Pick<Rules, 'spec' | 'protection'>> {
  const known = snapshot && addedPaths((await snapshot.status()).changes);
  const excuseWritten = snapshot?.watchReports(
    (await snapshot.paths()).filter((path) => mayBeReport(path) && !protection?.files.includes(path)),
  );
  const all = await runAll({ ...spec, verify }, context, { stopAtFailure: false });
  const trusted = isLate() ? all.map((result) => ({ ...result, silentFiles: [] })) : all;
  const measured = {
    spec: await withFloors(spec, all, context),
    protection: protection && (await withCounts(protection, trusted, context.workspace)),
  };
  if (isLate()) return measured;
  await excuseWritten?.();
  await snapshot?.excuseNewFiles(known);
  return measured;
}
