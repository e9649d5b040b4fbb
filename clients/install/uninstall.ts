import type { SetupResult } from '../../core/api/setup.ts';
import { EXTRA_TOOLSETS } from '../names.ts';
import { removeEmptyFolders } from './change-file.ts';
import type { Installer, Site } from './installer.ts';
import { INSTALLERS, installersNamed } from './installers.ts';
import { projectFiles, projectJobs, runJobs, type Selection, userJobs } from './jobs.ts';
import { resolveProjects } from './projects.ts';
import { changeLedger, readLedger } from './records.ts';

/**
 * With no project named, the clients go altogether, with their rules. Otherwise the rules there go, and so
 * does each client that is left with no use, unless `rulesOnly`.
 */
export async function uninstall(
  given: Site,
  { clients, dryRun, rulesOnly, ...selection }: Selection & { rulesOnly?: boolean },
): Promise<SetupResult> {
  const site = { ...given, toolsets: EXTRA_TOOLSETS };
  const { projects: clientsIn, standalone } = await readLedger(site.home);
  const named = await resolveProjects(site, selection.projects, Object.keys(clientsIn));
  const chosen = clients.length > 0 ? installersNamed(clients) : INSTALLERS;
  const projectsOf = ({ client }: Installer) =>
    Object.keys(clientsIn).filter((it) => clientsIn[it]?.includes(client.id));

  const leaving = chosen.filter((installer) => {
    if (rulesOnly) return false;
    if (named.length === 0) return true;
    const own = projectsOf(installer);
    if (own.some((project) => !named.includes(project))) return false;
    return clients.length > 0 || (own.length > 0 && !standalone.includes(installer.client.id));
  });
  const leftBy = (installer: Installer): string[] => {
    if (!chosen.includes(installer)) return [];
    return [...new Set([...named, ...(leaving.includes(installer) ? projectsOf(installer) : [])])];
  };
  const staysIn = (installer: Installer) =>
    projectsOf(installer).filter((it) => !leftBy(installer).includes(it));
  // Two clients can share one file, such as AGENTS.md.
  const stillUsed = INSTALLERS.flatMap((installer) =>
    staysIn(installer).flatMap((project) => projectFiles(site, installer, project).map(({ path }) => path)),
  );

  const jobs = chosen.flatMap((installer) => [
    ...(leaving.includes(installer) ? userJobs(site, installer, 'uninstall') : []),
    ...leftBy(installer).flatMap((project) => projectJobs(site, installer, project, 'uninstall')),
  ]);
  const changes = await runJobs(
    site,
    jobs.filter(({ edit }) => !stillUsed.includes(edit.path)),
    dryRun,
  );

  if (!dryRun) {
    const stuck = changes.filter(({ action }) => action === 'skipped').map(({ path }) => path);
    const isStuck = (installer: Installer, project: string) =>
      projectFiles(site, installer, project).some(
        ({ path, roles }) => roles.includes('rule') && stuck.includes(path),
      );
    await removeEmptyFolders(site.home);
    await changeLedger(site.home, (ledger) => {
      ledger.standalone = standalone.filter((id) => !leaving.some(({ client }) => client.id === id));
      ledger.projects = {};
      for (const installer of INSTALLERS) {
        const kept = projectsOf(installer).filter(
          (it) => staysIn(installer).includes(it) || isStuck(installer, it),
        );
        for (const project of kept)
          ledger.projects[project] = [...(ledger.projects[project] ?? []), installer.client.id];
      }
    });
  }

  const changed = leaving.filter(({ client }) =>
    changes.some((it) => it.client === client.id && it.action !== 'skipped'),
  );
  const steps = changed.map(({ client: { id, label } }) => ({
    client: id,
    text: { en: `Restart ${label}.`, zh: `重启 ${label}。` }[site.language],
  }));
  return { changes, steps };
}
