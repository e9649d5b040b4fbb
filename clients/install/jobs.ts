import type { FileChange } from '../../core/api/setup.ts';
import { launcherPath } from '../../host/launcher.ts';
import { changeFile, type Job } from './change-file.ts';
import type { FileEdit } from './edits/file-edit.ts';
import { ruleBlock } from './edits/rule.ts';
import type { Installer, Site } from './installer.ts';
import { INSTALLERS } from './installers.ts';
import { readLedger } from './records.ts';
import { identityOf } from './user-file.ts';

export interface Selection {
  clients: string[];
  projects: string[];
  dryRun: boolean;
}

export function userJobs(
  site: Site,
  installer: Installer,
  direction: Job['direction'],
  projects: string[] = [],
): Job[] {
  const job = { client: installer.client.id, direction, launcher: launcherPath(site.home, site.platform) };
  return installer.userFiles(site, projects).map((edit) => ({ ...job, edit, newMode: 0o600 }));
}

/** A project can share a file with the user's settings, by its place or by a link. Those come first. */
function apartFromUserFiles(site: Site, edits: FileEdit[]): FileEdit[] {
  const userFiles = INSTALLERS.flatMap((each) => each.userFiles(site)).map(({ path }) => identityOf(path));
  return edits.filter(({ path }) => !userFiles.includes(identityOf(path)));
}

export function projectFiles(site: Site, installer: Installer, project: string): FileEdit[] {
  return apartFromUserFiles(site, installer.projectFiles(site, project));
}

/** Where an earlier install may have left something, though one today would not write there. */
function formerFiles(site: Site, installer: Installer, project: string): FileEdit[] {
  const sections = readLedger(site.home).sections[project] ?? [];
  return apartFromUserFiles(site, [
    ...(installer.formerFiles?.(site, project) ?? []),
    ...sections.map((path) => ruleBlock(path, site.language)),
  ]);
}

export function projectJobs(
  site: Site,
  installer: Installer,
  project: string,
  direction: Job['direction'],
): Job[] {
  const job = { client: installer.client.id, direction, launcher: launcherPath(site.home, site.platform) };
  const former = direction === 'uninstall' ? formerFiles(site, installer, project) : [];
  return [...projectFiles(site, installer, project), ...former].map((edit) => ({
    ...job,
    edit,
    newMode: 0o644,
  }));
}

export async function runJobs(site: Site, jobs: Job[], dryRun: boolean): Promise<FileChange[]> {
  const changes: FileChange[] = [];
  const files = jobs.map(({ edit }) => identityOf(edit.path));
  for (const [index, job] of jobs.entries()) {
    const keepsReceipt = files.lastIndexOf(files[index] ?? '') > index;
    const change = await changeFile(site, { ...job, keepsReceipt }, dryRun);
    // Clients can share a file, and then a dry run finds the same change for each.
    const earlier = changes.filter(({ path }) => identityOf(path) === identityOf(change.path));
    if (earlier.some(({ details }) => change.details.every((detail) => details.includes(detail)))) continue;
    // "Up to date" is news only of a file that should hold something of ours.
    const holdsNothing = job.direction === 'uninstall' || job.edit.roles[0] === 'duplicates';
    if (change.action !== 'unchanged' || !holdsNothing) changes.push(change);
  }
  return changes;
}
