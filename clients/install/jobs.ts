import type { FileChange } from '../../core/api/setup.ts';
import { changeFile, type Job } from './change-file.ts';
import type { FileEdit } from './edits/file-edit.ts';
import type { Installer, Site } from './installer.ts';
import { INSTALLERS } from './installers.ts';
import { targetOf } from './user-file.ts';

export interface Selection {
  clients: string[];
  projects: string[];
  dryRun: boolean;
}

export function userJobs(site: Site, installer: Installer, direction: Job['direction']): Job[] {
  const client = installer.client.id;
  return installer.userFiles(site).map((edit) => ({ client, edit, direction, newMode: 0o600 }));
}

/** A project can share a file with the user's settings, by its place or by a link. Those come first. */
export function projectFiles(site: Site, installer: Installer, project: string): FileEdit[] {
  const userPaths = INSTALLERS.flatMap((each) => each.userFiles(site)).map(({ path }) => targetOf(path));
  return installer.projectFiles(site, project).filter(({ path }) => !userPaths.includes(targetOf(path)));
}

export function projectJobs(
  site: Site,
  installer: Installer,
  project: string,
  direction: Job['direction'],
): Job[] {
  const client = installer.client.id;
  return projectFiles(site, installer, project).map((edit) => ({ client, edit, direction, newMode: 0o644 }));
}

export async function runJobs(site: Site, jobs: Job[], dryRun: boolean): Promise<FileChange[]> {
  const changes: FileChange[] = [];
  for (const job of jobs) {
    if (changes.some(({ path }) => path === job.edit.path)) continue;
    const change = await changeFile(site, job, dryRun);
    // "Up to date" is news only of a file that should hold something of ours.
    const holdsNothing =
      job.direction === 'uninstall' || job.edit.roles.every((role) => role === 'duplicates');
    if (change.action !== 'unchanged' || !holdsNothing) changes.push(change);
  }
  return changes;
}
