import { realpath, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { FileChange } from '../../core/api/setup.ts';
import { ApiError, messageOf } from '../../core/errors.ts';
import { expandTilde } from '../../host/home.ts';
import { launcherPath } from '../../host/launcher.ts';
import { readTextFile } from '../../host/text.ts';
import { changeFile, type FileTask } from './change-file.ts';
import { ruleBlock } from './edits/rule.ts';
import { itemsAt, valueAt } from './formats/format.ts';
import { jsonc } from './formats/jsonc.ts';
import type { FileEdit, Installer, Machine } from './installer.ts';
import { INSTALLERS } from './installers.ts';
import { readInstallRecord } from './records.ts';
import { identityOf } from './user-file.ts';

type Scope = Pick<FileTask, 'direction'> & {
  userEdits?: FileEdit[];
  projects: string[];
  /** Single files of other projects. */
  rules?: FileEdit[];
};

export interface Selection {
  clients: string[];
  projects: string[];
  dryRun: boolean;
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

/** One client's tasks: first `userEdits`, to the person's own settings, and then the files of each project. */
export function fileTasks(
  machine: Machine,
  installer: Installer,
  { direction, userEdits = [], projects, rules = [] }: Scope,
): FileTask[] {
  const launcher = launcherPath(machine.home, machine.platform);
  const task = { client: installer.client.id, direction, launcher };
  const projectEdits = projects.flatMap((project) => [
    ...projectFiles(machine, installer, project),
    ...(direction === 'uninstall' ? formerFiles(machine, installer, project) : []),
  ]);
  const others = rules.filter(({ path }) => !projectEdits.some((edit) => edit.path === path));
  return [
    ...userEdits.map((edit) => ({ ...task, edit, newMode: 0o600 })),
    ...[...projectEdits, ...others].map((edit) => ({ ...task, edit, newMode: 0o644 })),
  ];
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

const refuse = (en: string, zh: string): ApiError => new ApiError(400, 'bad_project', { en, zh });

/** The local folders of a VS Code or Cursor workspace file. */
async function workspaceFolders(file: string): Promise<string[]> {
  const workspace = await readTextFile(file)
    .then(jsonc.parse)
    .catch((error: unknown) => {
      throw refuse(`${file} cannot be read: ${messageOf(error)}`, `无法读取 ${file}：${messageOf(error)}`);
    });
  const folders = itemsAt(workspace, ['folders']).flatMap((folder) => {
    const [path, uri] = [valueAt(folder, ['path']), valueAt(folder, ['uri'])];
    if (typeof path === 'string') return resolve(dirname(file), path.replaceAll('\\', '/'));
    return typeof uri === 'string' && uri.startsWith('file:') ? fileURLToPath(uri) : [];
  });
  if (folders.length === 0)
    throw refuse(`${file} lists no folder on this machine.`, `${file} 没有列出本机的文件夹。`);
  return folders;
}

/** The folders that `--project` names. One in `known` may be gone by now, and can still be forgotten. */
export async function resolveProjects(
  machine: Machine,
  given: string[],
  known: string[] = [],
): Promise<string[]> {
  const folders = new Set<string>();
  for (const name of given) {
    if (name.trim() === '') throw refuse('A project needs the path of a folder.', '请给出项目文件夹的路径。');
    const path = resolve(expandTilde(name.trim(), machine.userHome));
    for (const folder of /\.code-workspace$/i.test(path) ? await workspaceFolders(path) : [path]) {
      const isFolder = (await stat(folder).catch(() => undefined))?.isDirectory();
      if (!isFolder && !known.includes(folder))
        throw refuse(`${folder} is not a folder.`, `${folder} 不是文件夹。`);
      folders.add(isFolder ? await realpath(folder) : folder);
    }
  }
  return [...folders];
}
