import { existsSync } from 'node:fs';
import { readFile, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { FileChange } from '../../core/api/setup.ts';
import { messageOf } from '../../core/errors.ts';
import type { Localized } from '../../core/language.ts';
import { writeFileAtomically } from '../../host/write-file.ts';
import { UnusableFileError } from './formats/format.ts';
import type { FileEdit, Machine } from './installer.ts';
import { previewOf } from './preview.ts';
import {
  backUp,
  changeInstallRecord,
  digestOf,
  type Receipt,
  readInstallRecord,
  readReceipt,
  saveReceipt,
} from './records.ts';
import { identityOf, readUserFile, targetOf, type UserFile } from './user-file.ts';

export interface FileTask {
  client: string;
  edit: FileEdit;
  direction: 'install' | 'uninstall';
  /** The mode of the file if it has to be created. */
  newMode: number;
  /** Given this, an entry that runs us by any other command is the person's own, and an uninstall puts it back. */
  launcher?: string;
  /** A later task on the same file needs its receipt too. */
  keepsReceipt?: boolean;
}

interface Outcome {
  text: string | null;
  details: Localized[];
  receipt?: Receipt;
}

export function reasonOf(error: unknown, { language }: Machine): string {
  return error instanceof UnusableFileError ? error.reason[language] : messageOf(error);
}

function withoutUs({ edit }: FileTask, current: string | null, receipt: Receipt | undefined): Outcome {
  if (current === null || current === receipt?.original) return { text: current, details: [] };
  const { text, details } = edit.withdraw(current, receipt && (receipt.original ?? ''));
  if (receipt?.written === digestOf(current)) return { text: receipt.original, details };
  const isLeftEmpty = text !== current && /^\s*(\{\s*\}\s*)?$/.test(text);
  return { text: isLeftEmpty && typeof receipt?.original !== 'string' ? null : text, details };
}

/** The file shows no sign of an earlier install, whose receipt might have been lost. */
function isUntouched({ edit, launcher }: FileTask, text: string | null): boolean {
  const slashed = (path: string): string => path.replace(/\\+/g, '/');
  return !!launcher && edit.roles[0] !== 'rule' && !slashed(text ?? '').includes(slashed(launcher));
}

function withUs(task: FileTask, current: string | null, receipt: Receipt | undefined): Outcome {
  const { text, details } = task.edit.apply(current ?? '');
  if (text === (current ?? '')) return { text: current, details: [], receipt };
  const original = !receipt && isUntouched(task, current) ? current : withoutUs(task, current, receipt).text;
  return { text, details, receipt: { original, written: digestOf(text) } };
}

function missingFolders(path: string): string[] {
  const folder = dirname(path);
  return existsSync(folder) ? [] : [folder, ...missingFolders(folder)];
}

/** Each name of a file has to lead to the same receipt. */
async function readUnderFirstName(home: string, path: string): Promise<UserFile> {
  const file = await readUserFile(path);
  const known = readInstallRecord(home).hardLinked.find((name) => identityOf(name) === identityOf(path));
  return { ...file, target: known ?? file.target };
}

async function save(home: string, task: FileTask, file: UserFile, { text, receipt }: Outcome): Promise<void> {
  // The receipt comes first, so that a crash cannot leave a change that nothing can undo.
  if (receipt) await saveReceipt(home, file.target, receipt);
  await changeInstallRecord(home, ({ folders, hardLinked }) => {
    folders.push(...missingFolders(file.target));
    if (file.hasHardLinks && !hardLinked.includes(file.target)) hardLinked.push(file.target);
  });
  if (text === null) await rm(file.target);
  // A rename would part the file from its other names. The backup stands in for atomicity.
  else if (file.hasHardLinks) await writeFile(file.target, text, { flush: true });
  else await writeFileAtomically(file.target, text, { mode: file.mode ?? task.newMode });
}

async function mayHoldOurs(home: string, path: string): Promise<boolean> {
  if (readReceipt(home, targetOf(path))) return true;
  return /pchat|persistent-chat/.test(await readFile(path, 'utf8').catch(() => ''));
}

/** Brings one file to where the task wants it. Any trouble leaves the file alone and is reported. */
export async function changeFile(machine: Machine, task: FileTask, dryRun: boolean): Promise<FileChange> {
  const { client, edit } = task;
  const { path } = edit;
  const unchanged: FileChange = { client, path, action: 'unchanged', details: [], diff: '' };
  try {
    const file = await readUnderFirstName(machine.home, path);
    const decide = task.direction === 'install' && !edit.isUnwanted ? withUs : withoutUs;
    const outcome = decide(task, file.text, readReceipt(machine.home, file.target));
    const change = { ...unchanged };

    if (outcome.text !== file.text) {
      if (!file.isWritable) throw new UnusableFileError({ en: 'it is read-only', zh: '文件是只读的' });
      change.action = file.text === null ? 'create' : outcome.text === null ? 'delete' : 'update';
      change.details = outcome.details.map((detail) => detail[machine.language]);
      change.diff = previewOf(path, file.text ?? '', outcome.text ?? '', edit.apply('').text);
      if (!dryRun && file.text !== null) change.backup = await backUp(machine.home, file.target, file.text);
      if (!dryRun) await save(machine.home, task, file, outcome);
    }
    if (!dryRun && !outcome.receipt && !task.keepsReceipt)
      await saveReceipt(machine.home, file.target, undefined);
    return change;
  } catch (error) {
    if (task.direction === 'uninstall' && !(await mayHoldOurs(machine.home, path))) return unchanged;
    return { ...unchanged, action: 'skipped', details: [reasonOf(error, machine)] };
  }
}

/** Removes the folders that we made, where nothing else has been put in them. */
export async function removeEmptyFolders(home: string): Promise<void> {
  const { folders } = readInstallRecord(home);
  for (const folder of folders.toSorted().toReversed()) await rmdir(folder).catch(() => {});
  await changeInstallRecord(home, (record) => {
    record.folders = folders.filter((folder) => existsSync(folder));
  });
}
