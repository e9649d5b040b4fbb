// The gated projects and their rules. They are in our home, out of a project's reach, and are read with no hub.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { ApiError, codeOf, messageOf } from '../../../core/errors.ts';
import { isRecord } from '../../../core/json.ts';
import { writeFileAtomically } from '../../../host/write-file.ts';

/** By the real path of each project. */
export type Allowlists = Record<string, string[]>;

const fileIn = (home: string): string => join(home, 'install', 'gates.json');
/** Only which projects are gated, for when the other file is damaged. */
const copyIn = (home: string): string => join(home, 'install', 'gated-projects.json');

const isTexts = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((each) => typeof each === 'string');

/** Throws for a damaged file, which must never pass for "nothing is gated". */
export function readAllowlists(home: string): Allowlists {
  try {
    const lists: unknown = JSON.parse(readFileSync(fileIn(home), 'utf8').trim());
    if (isRecord(lists) && Object.values(lists).every(isTexts)) return lists as Allowlists;
    throw new Error('it should hold a list of rules for each project');
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return {};
    throw new ApiError(500, 'gates_unreadable', {
      en: `${fileIn(home)} cannot be read: ${messageOf(error)}. Fix it, or delete it to turn every gate off.`,
      zh: `无法读取 ${fileIn(home)}：${messageOf(error)}。请修正它，或删除它以关闭所有把关。`,
    });
  }
}

export async function saveAllowlists(home: string, lists: Allowlists): Promise<void> {
  await writeFileAtomically(fileIn(home), `${JSON.stringify(lists, null, 2)}\n`);
  await noteGated(home, lists);
}

/** The projects that were gated when the allowlists could last be read. Nothing, if that is not known. */
export function lastGated(home: string): string[] | undefined {
  try {
    const projects: unknown = JSON.parse(readFileSync(copyIn(home), 'utf8'));
    return isTexts(projects) ? projects : undefined;
  } catch {
    return undefined;
  }
}

export async function noteGated(home: string, lists: Allowlists): Promise<void> {
  const projects = Object.keys(lists);
  if (!isDeepStrictEqual(lastGated(home), projects))
    await writeFileAtomically(copyIn(home), JSON.stringify(projects));
}
