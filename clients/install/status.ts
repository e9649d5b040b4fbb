import { existsSync } from 'node:fs';
import { type ClientSetup, LAUNCHER_REPAIR, type OutdatedClient } from '../../core/api/setup.ts';
import { launcherPath } from '../../host/launcher.ts';
import { EXTRA_TOOLSETS, SERVER_NAME } from '../names.ts';
import { reasonOf } from './change-file.ts';
import { projectFiles } from './file-tasks.ts';
import { type FileEdit, type Installer, isFound, type Machine } from './installer.ts';
import { INSTALLERS } from './installers.ts';
import { clientsIn, projectsOf, readInstallRecord } from './records.ts';
import { readUserFile } from './user-file.ts';

/** Ends the line which says that another toolset's entry was taken out. */
const TOOLSET_ENTRY = new RegExp(` ${SERVER_NAME}-(${EXTRA_TOOLSETS.join('|')})$`);
/** The chat entry's name as a key, in JSON or TOML, whatever command it runs. */
const CHAT_KEY = new RegExp(`["'.]${SERVER_NAME}["'\\]]\\s*[:=\\r\\n]`);
const RULE_HEADING = /^## (Persistent Chat|可持续对话)\s*$/m;

export interface FileStatus {
  edit: FileEdit;
  /** The file runs our command. */
  namesUs: boolean;
  /** It has some part of the chat loop, perhaps of an older version. Another toolset's entry is none. */
  hasChat: boolean;
  /** It has our rule, in any release's words. */
  hasRule: boolean;
  /** What an install would change. */
  pending: string[];
  obstacles: string[];
  /** Why the file cannot be read. */
  problem?: string;
}

async function inspectFile(machine: Machine, edit: FileEdit): Promise<FileStatus> {
  try {
    const text = (await readUserFile(edit.path)).text ?? '';
    const withdrawn = edit.withdraw(text, undefined);
    const namesUs = withdrawn.text !== text;
    const hasEntry = CHAT_KEY.test(text);
    const hasChat = hasEntry || (namesUs && !withdrawn.details.every(({ en }) => TOOLSET_ENTRY.test(en)));
    const pending = edit.apply(text).details.map((detail) => detail[machine.language]);
    const obstacles = edit.obstacles?.(text).map((obstacle) => obstacle[machine.language]) ?? [];
    const hasRule = edit.roles[0] === 'rule' && (edit.isSection ? namesUs : RULE_HEADING.test(text));
    return { edit, namesUs, hasChat, hasRule, pending, obstacles };
  } catch (error) {
    const problem = reasonOf(error, machine);
    return { edit, namesUs: false, hasChat: false, hasRule: false, pending: [], obstacles: [], problem };
  }
}

export function inspect(machine: Machine, edits: FileEdit[]): Promise<FileStatus[]> {
  return Promise.all(edits.map((edit) => inspectFile(machine, edit)));
}

function stateOf(
  { home, language }: Machine,
  files: FileStatus[],
): Pick<ClientSetup, 'state' | 'problem' | 'repair'> {
  const unreadable = files.find(({ problem }) => problem);
  if (unreadable) return { state: 'unreadable', problem: `${unreadable.edit.path}: ${unreadable.problem}` };
  if (!files.some(({ hasChat }) => hasChat)) return { state: 'absent' };
  const stale = files.find(({ pending }) => pending.length > 0);
  if (stale) return { state: 'outdated', problem: `${stale.edit.path}: ${stale.pending.join('; ')}` };
  const launcher = launcherPath(home);
  if (!existsSync(launcher)) {
    const problem = { en: `The launcher ${launcher} is missing.`, zh: `缺少启动器 ${launcher}。` }[language];
    return { state: 'blocked', problem, repair: LAUNCHER_REPAIR };
  }
  const blocked = files.find(({ obstacles }) => obstacles.length > 0);
  return blocked
    ? { state: 'blocked', problem: `${blocked.edit.path}: ${blocked.obstacles.join('; ')}` }
    : { state: 'installed' };
}

async function stepsOf(machine: Machine, installer: Installer): Promise<string[]> {
  const isNew = installer.client.id in readInstallRecord(machine.home).stepsSince;
  const untrusted = await installer.untrustedHooks?.(machine).catch(() => []);
  return isNew || untrusted?.length ? installer.steps(machine).map((step) => step[machine.language]) : [];
}

/** Rules in the client's projects that differ from today's. One that the person took out stays out. */
export async function outdatedRules(machine: Machine, installer: Installer): Promise<FileStatus[]> {
  const projects = projectsOf(readInstallRecord(machine.home), installer.client.id);
  const edits = projects.flatMap((project) => projectFiles(machine, installer, project));
  return (await inspect(machine, edits)).filter(({ hasRule, pending }) => hasRule && pending.length > 0);
}

export async function describeClient(machine: Machine, installer: Installer): Promise<ClientSetup> {
  const files = await inspect(machine, installer.userFiles(machine));
  const status = stateOf(machine, [...files, ...(await outdatedRules(machine, installer))]);
  return {
    id: installer.client.id,
    label: installer.client.label,
    found: isFound(installer, machine),
    ...status,
    steps: status.state === 'installed' ? await stepsOf(machine, installer) : [],
    deeplink: installer.deeplink?.(machine),
  };
}

/** Only of what was installed for this home: an update would take another home's clients away from it. */
export async function outdatedClients(machine: Machine): Promise<OutdatedClient[]> {
  const ours = clientsIn(readInstallRecord(machine.home));
  const outdated: OutdatedClient[] = [];
  for (const installer of INSTALLERS.filter(({ client }) => ours.includes(client.id))) {
    const { id, label, state } = await describeClient(machine, installer);
    if (state === 'outdated')
      outdated.push({ id, label, asksForTrust: await losesTrust(machine, installer) });
  }
  return outdated;
}

/** An install would change hooks that the client runs only as the person has trusted them. */
export async function losesTrust(machine: Machine, installer: Installer): Promise<boolean> {
  if (!installer.untrustedHooks) return false;
  const edits = installer.userFiles(machine).flatMap((edit) => edit.only?.('hooks') ?? []);
  return (await inspect(machine, edits)).some(({ namesUs, pending }) => namesUs && pending.length > 0);
}
