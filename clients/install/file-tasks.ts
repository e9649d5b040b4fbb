import type { FileChange } from '../../core/api/setup.ts';
import { launcherPath } from '../../host/launcher.ts';
import { changeFile, type FileTask } from './change-file.ts';
import { ruleBlock } from './edits/rule.ts';
import type { FileEdit, Installer, Machine } from './installer.ts';
import { INSTALLERS } from './installers.ts';
import { readInstallRecord } from './records.ts';
import { identityOf } from './user-file.ts';

export interface Selection {
  clients: string[];
  projects: string[];
  dryRun: boolean;
}

export function userTasks(
  machine: Machine,
  installer: Installer,
  direction: FileTask['direction'],
  projects: string[] = [],
): FileTask[] {
  const task = {
    client: installer.client.id,
    direction,
    launcher: launcherPath(machine.home, machine.platform),
  };
  return installer.userFiles(machine, projects).map((edit) => ({ ...task, edit, newMode: 0o600 }));
}

/** A project can share a file with the user's settings, by its place or by a link. Those come first. */
function apartFromUserFiles(machine: Machine, edits: FileEdit[]): FileEdit[] {
  const userFiles = INSTALLERS.flatMap((each) => each.userFiles(machine)).map(({ path }) => identityOf(path));
  return edits.filter(({ path }) => !userFiles.includes(identityOf(path)));
}

export function projectFiles(machine: Machine, installer: Installer, project: string): FileEdit[] {
  return apartFromUserFiles(machine, installer.projectFiles(machine, project));
}

/** Where an earlier install may have left something, though one today would not write there. */
function formerFiles(machine: Machine, installer: Installer, project: string): FileEdit[] {
  const sections = readInstallRecord(machine.home).sections[project] ?? [];
  return apartFromUserFiles(machine, [
    ...(installer.formerFiles?.(machine, project) ?? []),
    ...sections.map((path) => ruleBlock(path, machine.language)),
  ]);
}

export function projectTasks(
  machine: Machine,
  installer: Installer,
  project: string,
  direction: FileTask['direction'],
): FileTask[] {
  const task = {
    client: installer.client.id,
    direction,
    launcher: launcherPath(machine.home, machine.platform),
  };
  const former = direction === 'uninstall' ? formerFiles(machine, installer, project) : [];
  return [...projectFiles(machine, installer, project), ...former].map((edit) => ({
    ...task,
    edit,
    newMode: 0o644,
  }));
}

export async function runTasks(machine: Machine, tasks: FileTask[], dryRun: boolean): Promise<FileChange[]> {
  const changes: FileChange[] = [];
  const files = tasks.map(({ edit }) => identityOf(edit.path));
  for (const [index, task] of tasks.entries()) {
    const keepsReceipt = files.lastIndexOf(files[index] ?? '') > index;
    const change = await changeFile(machine, { ...task, keepsReceipt }, dryRun);
    // Clients can share a file, and then a dry run finds the same change for each.
    const earlier = changes.filter(({ path }) => identityOf(path) === identityOf(change.path));
    if (earlier.some(({ details }) => change.details.every((detail) => details.includes(detail)))) continue;
    // "Up to date" is news only of a file that should hold something of ours.
    const holdsNothing = task.direction === 'uninstall' || task.edit.roles[0] === 'duplicates';
    if (change.action !== 'unchanged' || !holdsNothing) changes.push(change);
  }
  return changes;
}
