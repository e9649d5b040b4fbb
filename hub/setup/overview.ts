import { isDeepStrictEqual } from 'node:util';
import { clientById } from '../../clients/clients.ts';
import { projectFiles } from '../../clients/install/file-tasks.ts';
import type { Installer, Machine } from '../../clients/install/installer.ts';
import { INSTALLERS } from '../../clients/install/installers.ts';
import {
  changeInstallRecord,
  installRecordFile,
  projectsOf,
  readInstallRecord,
} from '../../clients/install/records.ts';
import { describeClient } from '../../clients/install/status.ts';
import type { SetupOverview } from '../../core/api/setup.ts';
import { launcherPath } from '../../host/launcher.ts';
import type { Hub } from '../hub.ts';
import { wordFinding } from '../lib/doctor-check.ts';
import type { FollowFiles } from '../lib/shown-files.ts';
import { machineOf } from './actions.ts';
import { projectFindings } from './doctor/clients.ts';

/** A chat that began after a client's install, and has reported, shows that the steps after it were taken. */
function settleSteps({ home, sessions }: Hub): Promise<void> {
  return changeInstallRecord(home, ({ stepsSince }) => {
    for (const { client, createdAt, report } of sessions.registry.all()) {
      const { id, setUpWith = id } = clientById(client ?? '');
      if (report && createdAt >= (stepsSince[setUpWith] ?? Infinity)) delete stepsSince[setUpWith];
    }
  });
}

const pathsOf = (machine: Machine, installer: Installer): string[] =>
  installer.userFiles(machine).map(({ path }) => path);

/** What the Connect page shows, which then follows the files that it was read from. */
export async function readOverview(hub: Hub, follow: FollowFiles): Promise<SetupOverview> {
  await settleSteps(hub);
  const machine = machineOf(hub);
  const record = readInstallRecord(hub.home);
  const paths = INSTALLERS.flatMap((installer) => {
    const edits = projectsOf(record, installer.client.id).flatMap((project) =>
      projectFiles(machine, installer, project),
    );
    const rules = edits.filter(({ roles }) => roles[0] === 'rule');
    return [...pathsOf(machine, installer), ...rules.map(({ path }) => path)];
  });
  // A client that is running keeps writing to its own files.
  const isNews = async (path: string): Promise<boolean> => {
    const index = INSTALLERS.findIndex((installer) => pathsOf(machine, installer).includes(path));
    const owner = INSTALLERS[index];
    return !owner || !isDeepStrictEqual(await describeClient(machine, owner), (await clients)[index]);
  };
  follow({ topic: 'setup' }, [launcherPath(hub.home), installRecordFile(hub.home), ...paths], isNews);
  const clients = Promise.all(INSTALLERS.map((installer) => describeClient(machine, installer)));
  return {
    clients: await clients,
    projects: Object.keys(record.projects),
    rules: (await projectFindings(machine)).map((finding) => wordFinding(finding, machine)),
  };
}
