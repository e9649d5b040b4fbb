import { existsSync } from 'node:fs';
import type { FileChange, SetupResult } from '../../core/api/setup.ts';
import { ApiError } from '../../core/errors.ts';
import { launcherPath, launcherText, readLauncher, writeLauncher } from '../../host/launcher.ts';
import { EXTRA_TOOLSETS } from '../names.ts';
import type { FileTask } from './change-file.ts';
import { fileTasks, projectFiles, resolveProjects, runTasks, type Selection } from './file-tasks.ts';
import { type Installer, isFound, type Machine } from './installer.ts';
import { CLIENT_IDS, INSTALLERS, installersNamed } from './installers.ts';
import { changeInstallRecord, clientsIn, projectsOf, readInstallRecord } from './records.ts';
import { describeClient, inspect, losesTrust, outdatedRules } from './status.ts';

const union = (had: string[] | undefined, added: string[]) => [...new Set([...(had ?? []), ...added])];

async function placeLauncher({ home, language }: Machine, dryRun: boolean): Promise<FileChange[]> {
  const before = await readLauncher(home);
  if (!dryRun) await writeLauncher(home);
  if (before === launcherText(home)) return [];
  const detail = { en: 'the command that the clients start', zh: '各客户端启动的命令' }[language];
  const action = before === undefined ? 'create' : 'update';
  return [{ client: 'pchat', path: launcherPath(home), action, details: [detail], diff: '' }];
}

export async function installLauncher(machine: Machine, dryRun: boolean): Promise<SetupResult> {
  const current: FileChange = {
    client: 'pchat',
    path: launcherPath(machine.home),
    action: 'unchanged',
    details: [],
    diff: '',
  };
  const [change = current] = await placeLauncher(machine, dryRun);
  return { changes: [change], steps: [] };
}

const hasChanged = ({ client: { id } }: Installer, changes: FileChange[]): boolean =>
  changes.some(({ client, action }) => client === id && (action === 'create' || action === 'update'));

async function stepsLeft(machine: Machine, installer: Installer, projects: string[], changes: FileChange[]) {
  const client = installer.client.id;
  const repairs = changes
    .filter((change) => change.client === client && change.action === 'skipped')
    .map(({ path, details }) => ({
      en: `${path} was left alone: ${details.join()}. Fix that, then install again.`,
      zh: `未改动 ${path}：${details.join()}。修正后请重新安装。`,
    }));
  const files = [
    ...installer.userFiles(machine, projects),
    ...projects.flatMap((project) => projectFiles(machine, installer, project)),
  ];
  const obstacles = (await inspect(machine, files)).flatMap(({ edit, obstacles }) =>
    obstacles.map((text) => ({ en: `Change ${edit.path}: ${text}.`, zh: `请修改 ${edit.path}：${text}。` })),
  );
  const texts = [
    ...repairs,
    ...obstacles,
    ...(hasChanged(installer, changes) ? installer.steps(machine) : []),
  ];
  return texts.map((text) => ({ client, text: text[machine.language] }));
}

export function checkToolsets(names: string[]): string[] {
  const extra = names.filter((name) => name !== 'chat');
  const unknown = extra.find((name) => !EXTRA_TOOLSETS.some((known) => known === name));
  if (unknown === undefined) return extra;
  throw new ApiError(400, 'unknown_toolset', {
    en: `There is no toolset "${unknown}". Choose from: ${EXTRA_TOOLSETS.join(', ')}.`,
    zh: `没有名为“${unknown}”的工具集，可选：${EXTRA_TOOLSETS.join('、')}。`,
  });
}

function trustStep({ client: { id, label } }: Installer, { language }: Machine) {
  const text = {
    en: `Our hooks in ${label} have changed, so you have to trust them again.`,
    zh: `我们在 ${label} 里的钩子有变动，需要你重新信任。`,
  };
  return { client: id, text: text[language] };
}

async function installersWhere(installers: Installer[], test: (installer: Installer) => Promise<boolean>) {
  const passes = await Promise.all(installers.map(test));
  return installers.filter((_, index) => passes[index]);
}

/**
 * With no client named, sets up those that are on this machine, and updates any other that has our setup. With no
 * project named, a client that is new gets its rule in the projects that are turned on.
 */
export async function install(
  machine: Machine,
  { clients, dryRun, ...selection }: Selection,
): Promise<SetupResult> {
  const isWanted = async (installer: Installer) =>
    isFound(installer, machine) || (await describeClient(machine, installer)).state === 'outdated';
  const installers =
    clients.length > 0 ? installersNamed(clients) : await installersWhere(INSTALLERS, isWanted);
  const named = await resolveProjects(machine, selection.projects);
  if (installers.length === 0) {
    throw new ApiError(404, 'no_client', {
      en: `No agent client was found here. Name one of: ${CLIENT_IDS}.`,
      zh: `本机没有找到 Agent 客户端。请指定一个，例如“pchat install cursor”。可选：${CLIENT_IDS}。`,
    });
  }

  const before = readInstallRecord(machine.home);
  const turnedOn = Object.keys(before.projects).filter((project) => existsSync(project));
  const projectsFor = ({ client }: Installer): string[] =>
    named.length > 0 || clientsIn(before).includes(client.id) ? named : turnedOn;
  const trustLost = await installersWhere(installers, (installer) => losesTrust(machine, installer));
  const tasks: FileTask[] = [];
  for (const installer of installers) {
    const projects = projectsFor(installer);
    const userEdits = installer.userFiles(machine, [...projectsOf(before, installer.client.id), ...projects]);
    const rules = (await outdatedRules(machine, installer)).map(({ edit }) => edit);
    tasks.push(...fileTasks(machine, installer, { direction: 'install', userEdits, projects, rules }));
  }
  if (!dryRun) for (const installer of installers) await installer.prepare?.(machine);
  const changes = [...(await placeLauncher(machine, dryRun)), ...(await runTasks(machine, tasks, dryRun))];
  if (!dryRun) {
    await changeInstallRecord(machine.home, (record) => {
      for (const installer of installers) {
        const { id } = installer.client;
        for (const project of projectsFor(installer)) {
          const sections = projectFiles(machine, installer, project).filter(({ isSection }) => isSection);
          record.projects[project] = union(record.projects[project], [id]);
          record.sections[project] = union(
            record.sections[project],
            sections.map(({ path }) => path),
          );
        }
        if (named.length === 0) record.standalone = union(record.standalone, [id]);
        // A rule alone is read by the next chat, with no restart.
        const own = installer.userFiles(machine).map(({ path }) => path);
        if (
          hasChanged(
            installer,
            changes.filter(({ path }) => own.includes(path)),
          )
        )
          record.stepsSince[id] = Date.now();
      }
    });
  }
  const steps = await Promise.all(installers.map((it) => stepsLeft(machine, it, projectsFor(it), changes)));
  return { changes, steps: [...trustLost.map((it) => trustStep(it, machine)), ...steps.flat()] };
}
