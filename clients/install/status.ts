import type { ClientSetup } from '../../core/api/setup.ts';
import { EXTRA_TOOLSETS, SERVER_NAME } from '../names.ts';
import { reasonOf } from './change-file.ts';
import { type FileEdit, type Installer, isFound, type Machine } from './installer.ts';
import { readUserFile } from './user-file.ts';

/** Ends the line which says that another toolset's entry was taken out. */
const TOOLSET_ENTRY = new RegExp(` ${SERVER_NAME}-(${EXTRA_TOOLSETS.join('|')})$`);
/** The chat entry's name as a key, in JSON or TOML, whatever command it runs. */
const CHAT_KEY = new RegExp(`["'.]${SERVER_NAME}["'\\]]\\s*[:=\\r\\n]`);

export interface FileStatus {
  edit: FileEdit;
  /** The file runs our command. */
  namesUs: boolean;
  /** It has some part of the chat loop, perhaps of an older version. Another toolset's entry is none. */
  hasChat: boolean;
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
    return { edit, namesUs, hasChat, pending, obstacles };
  } catch (error) {
    const problem = reasonOf(error, machine);
    return { edit, namesUs: false, hasChat: false, pending: [], obstacles: [], problem };
  }
}

export function inspect(machine: Machine, edits: FileEdit[]): Promise<FileStatus[]> {
  return Promise.all(edits.map((edit) => inspectFile(machine, edit)));
}

function stateOf(files: FileStatus[]): Pick<ClientSetup, 'state' | 'problem'> {
  const unreadable = files.find(({ problem }) => problem);
  if (unreadable) return { state: 'unreadable', problem: `${unreadable.edit.path}: ${unreadable.problem}` };
  if (!files.some(({ hasChat }) => hasChat)) return { state: 'absent' };
  const stale = files.find(({ pending }) => pending.length > 0);
  return stale
    ? { state: 'outdated', problem: `${stale.edit.path}: ${stale.pending.join('; ')}` }
    : { state: 'installed' };
}

export async function describeClient(machine: Machine, installer: Installer): Promise<ClientSetup> {
  const edits = installer.userFiles(machine);
  return {
    id: installer.client.id,
    label: installer.client.label,
    found: isFound(installer, machine),
    ...stateOf(await inspect(machine, edits)),
    hasHooks: edits.some(({ roles }) => roles.includes('hooks')),
    deeplink: installer.deeplink?.(machine),
  };
}
