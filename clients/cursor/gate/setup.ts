// Turns the gate on and off, and edits its allowlists. None of it needs a hub.
import type { Gates } from '../../../core/api/gate.ts';
import { ApiError } from '../../../core/errors.ts';
import { resolveProjects } from '../../install/file-tasks.ts';
import { install } from '../../install/install.ts';
import type { Machine } from '../../install/installer.ts';
import { inspect } from '../../install/status.ts';
import { readUserFile } from '../../install/user-file.ts';
import { cursor } from '../client.ts';
import { hooksFile, removeGates } from '../install.ts';
import { readAllowlists, saveAllowlists } from './allowlists.ts';
import { isRule } from './rules.ts';

/** Why Cursor would not ask the gate, with its hooks.json as it is. */
async function problemOf(machine: Machine): Promise<string | undefined> {
  const edit = hooksFile(machine);
  const [file] = await inspect(machine, [edit]);
  const repair = { en: 'run "pchat install cursor"', zh: '请运行“pchat install cursor”' }[machine.language];
  const reason = file?.problem ?? file?.obstacles[0] ?? (file?.pending.length ? repair : undefined);
  return reason ? `${edit.path}: ${reason}` : undefined;
}

export async function listGates(machine: Machine): Promise<Gates> {
  const gates = Object.entries(readAllowlists(machine.home)).map(([project, rules]) => ({ project, rules }));
  return { gates, problem: gates.length > 0 ? await problemOf(machine) : undefined };
}

function notTurnedOn(problem: string): ApiError {
  return new ApiError(409, 'hooks_unusable', {
    en: `The gate was not turned on. ${problem}.`,
    zh: `没有开启把关。${problem}。`,
  });
}

/** Sets Cursor up too, if it is not. Gives the folders that `given` stands for. */
export async function turnGateOn(machine: Machine, given: string): Promise<string[]> {
  const projects = await resolveProjects(machine, [given]);
  const edit = hooksFile(machine);
  const [file] = await inspect(machine, [edit]);
  const written = file?.problem ? '' : edit.apply((await readUserFile(edit.path)).text ?? '').text;
  const flaw = file?.problem ?? edit.obstacles?.(written)[0]?.[machine.language];
  if (flaw) throw notTurnedOn(`${edit.path}: ${flaw}`);

  const before = readAllowlists(machine.home);
  await saveAllowlists(machine.home, {
    ...Object.fromEntries(projects.map((each) => [each, []])),
    ...before,
  });
  const { changes } = await install(machine, { clients: [cursor.id], projects: [], dryRun: false });
  const skipped = changes.find(({ path, action }) => path === edit.path && action === 'skipped');
  if (!skipped) return projects;
  await saveAllowlists(machine.home, before);
  throw notTurnedOn(`${edit.path}: ${skipped.details.join()}`);
}

async function requireGated(machine: Machine, given: string): Promise<string[]> {
  const gated = Object.keys(readAllowlists(machine.home));
  const projects = await resolveProjects(machine, [given], gated);
  const other = projects.find((project) => !gated.includes(project));
  if (other === undefined) return projects;
  throw new ApiError(404, 'not_gated', {
    en: `${other} is not gated. "pchat gate" lists the projects that are.`,
    zh: `${other} 没有开启把关。“pchat gate”会列出已开启的项目。`,
  });
}

export async function turnGateOff(machine: Machine, given: string): Promise<string[]> {
  const projects = await requireGated(machine, given);
  await removeGates(machine, projects);
  return projects;
}

export async function changeRules(
  machine: Machine,
  given: string,
  { add = [], remove = [] }: { add?: string[]; remove?: string[] },
): Promise<undefined> {
  const added = add.map((rule) => rule.trim());
  const bad = added.find((rule) => !isRule(rule));
  if (bad !== undefined) {
    throw new ApiError(400, 'bad_rule', {
      en: `"${bad}" is no rule. Give one plain command, with " *" at its end for any arguments, or mcp:SERVER:TOOL.`,
      zh: `“${bad}”不是有效的规则。请给出一条简单命令（末尾加“ *”表示任意参数），或 mcp:服务器:工具。`,
    });
  }
  const projects = await requireGated(machine, given);
  const lists = readAllowlists(machine.home);
  for (const project of projects) {
    const rules = lists[project] ?? [];
    const absent = remove.find((rule) => !rules.includes(rule));
    if (absent !== undefined) {
      throw new ApiError(404, 'rule_unknown', {
        en: `The allowlist of ${project} has no rule "${absent}".`,
        zh: `${project} 的允许列表里没有“${absent}”。`,
      });
    }
    lists[project] = [...new Set([...rules.filter((rule) => !remove.includes(rule)), ...added])];
  }
  await saveAllowlists(machine.home, lists);
}
