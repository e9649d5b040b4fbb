import type { SetupResult } from '../../core/api/setup.ts';
import { EXTRA_TOOLSETS } from '../names.ts';
import { removeEmptyFolders } from './change-file.ts';
import { fileTasks, projectFiles, resolveProjects, runTasks, type Selection } from './file-tasks.ts';
import type { FileEdit, Installer, Machine } from './installer.ts';
import { INSTALLERS, installersNamed } from './installers.ts';
import { changeInstallRecord, clientsIn, projectsOf, readInstallRecord } from './records.ts';
import { inspect } from './status.ts';
import { identityOf } from './user-file.ts';

/** A client that has only an entry of 1.x loses that. Otherwise ours goes, and the entry that it replaced is back. */
async function editsToUndo(machine: Machine, installer: Installer): Promise<FileEdit[]> {
  const edits = installer.userFiles(machine);
  const files = await inspect(machine, edits);
  const isOurs = clientsIn(readInstallRecord(machine.home)).includes(installer.client.id);
  if (isOurs || files.some(({ namesUs, problem }) => namesUs || problem)) return edits;
  return edits.map((edit) => edit.olderServers?.() ?? edit);
}

/**
 * With no project named, the clients go altogether, with their rules. Otherwise the rules there go, and so
 * does each client that is left with no use, unless `rulesOnly`.
 */
export async function uninstall(
  given: Machine,
  { clients, dryRun, rulesOnly, ...selection }: Selection & { rulesOnly?: boolean },
): Promise<SetupResult> {
  const machine = { ...given, toolsets: EXTRA_TOOLSETS };
  const before = readInstallRecord(machine.home);
  const { standalone } = before;
  const named = await resolveProjects(machine, selection.projects, Object.keys(before.projects));
  const chosen = clients.length > 0 ? installersNamed(clients) : INSTALLERS;
  const projectsWith = ({ client }: Installer) => projectsOf(before, client.id);

  const leaving = chosen.filter((installer) => {
    if (rulesOnly) return false;
    if (named.length === 0) return true;
    const own = projectsWith(installer);
    if (own.some((project) => !named.includes(project))) return false;
    return clients.length > 0 || (own.length > 0 && !standalone.includes(installer.client.id));
  });
  const leftBy = (installer: Installer): string[] => {
    if (!chosen.includes(installer)) return [];
    return [...new Set([...named, ...(leaving.includes(installer) ? projectsWith(installer) : [])])];
  };
  const staysIn = (installer: Installer) =>
    projectsWith(installer).filter((it) => !leftBy(installer).includes(it));
  const stays = (installer: Installer) =>
    !leaving.includes(installer) &&
    (standalone.includes(installer.client.id) || projectsWith(installer).length > 0);
  // Clients and projects can share one file, by its name or through a link.
  const stillUsed = INSTALLERS.filter(stays)
    .flatMap((installer) => [
      ...installer.userFiles(machine),
      ...staysIn(installer).flatMap((project) => projectFiles(machine, installer, project)),
    ])
    .map(({ path }) => identityOf(path));

  const tasksOf = (installer: Installer, projects: string[], userEdits?: FileEdit[]) =>
    fileTasks(machine, installer, { direction: 'uninstall', userEdits, projects });
  const userEditsOf = async (installer: Installer): Promise<FileEdit[]> => {
    if (!leaving.includes(installer)) return [];
    const isNamedAlone = clients.length > 0 && named.length === 0;
    return isNamedAlone ? editsToUndo(machine, installer) : installer.userFiles(machine);
  };
  const tasks = (await Promise.all(chosen.map(async (it) => tasksOf(it, leftBy(it), await userEditsOf(it)))))
    .flat()
    .filter(({ edit }) => !stillUsed.includes(identityOf(edit.path)));
  const warnings: SetupResult['steps'] = [];
  for (const installer of dryRun || rulesOnly ? [] : chosen) {
    const texts = await installer.forget?.(machine, leaving.includes(installer) ? undefined : named);
    warnings.push(
      ...(texts ?? []).map((text) => ({ client: installer.client.id, text: text[machine.language] })),
    );
  }
  const changes = await runTasks(machine, tasks, dryRun);

  if (!dryRun) {
    const stuck = changes.filter(({ action }) => action === 'skipped').map(({ path }) => identityOf(path));
    const isStuck = (installer: Installer, project: string) =>
      tasksOf(installer, [project]).some(
        ({ edit }) => edit.roles[0] === 'rule' && stuck.includes(identityOf(edit.path)),
      );
    await removeEmptyFolders(machine.home);
    await changeInstallRecord(machine.home, (record) => {
      record.standalone = standalone.filter((id) => !leaving.some(({ client }) => client.id === id));
      record.projects = {};
      for (const installer of INSTALLERS) {
        const kept = projectsWith(installer).filter(
          (it) => staysIn(installer).includes(it) || isStuck(installer, it),
        );
        for (const project of kept)
          record.projects[project] = [...(record.projects[project] ?? []), installer.client.id];
      }
      record.sections = Object.fromEntries(
        Object.entries(record.sections).filter(([project]) => project in record.projects),
      );
    });
  }

  const changed = leaving.filter(({ client }) =>
    changes.some((it) => it.client === client.id && it.action !== 'skipped'),
  );
  const steps = changed.map(({ client: { id, label } }) => ({
    client: id,
    text: { en: `Restart ${label}.`, zh: `重启 ${label}。` }[machine.language],
  }));
  return { changes, steps: [...warnings, ...steps] };
}
