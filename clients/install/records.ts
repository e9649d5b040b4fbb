import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { writeFileAtomically } from '../../host/write-file.ts';

const LATEST_COPIES = 10;
/** A time, with dashes for the colons that Windows does not allow. */
const COPY = /^([\d-]{10}T\d\d)-(\d\d)-([\d.]{6}Z)\.bak$/;

/** What an uninstall needs in order to leave one file as it would be without us. */
const receipt = z.object({
  /** The file without our part. Null when it would not exist. */
  original: z.string().nullable(),
  /** The digest of what we last wrote. While it holds, `original` can go back whole. */
  written: z.string(),
});
export type Receipt = z.infer<typeof receipt>;

const installRecord = z.object({
  /** For each project with the loop on, the clients that have a rule there. */
  projects: z.record(z.string(), z.array(z.string())),
  /** For each project, the files that were given our section, since a client's settings choose them. */
  sections: z.record(z.string(), z.array(z.string())).default({}),
  /** Clients that were set up with no project, and so outlast their projects. */
  standalone: z.array(z.string()).default([]),
  /** When each client's files last changed, while the steps that follow may still be to do. */
  stepsSince: z.record(z.string(), z.number()).default({}),
  /** Of a file with hard links, the name under which its receipt is kept. */
  hardLinked: z.array(z.string()).default([]),
  /** Folders that we made, to remove once they are empty. */
  folders: z.array(z.string()),
});
export type InstallRecord = z.infer<typeof installRecord>;

export const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex');

/** Private, and never part of an export: the person's configs hold their keys. */
export const recordsFolder = (home: string): string => join(home, 'install');

export const installRecordFile = (home: string): string => join(recordsFolder(home), 'ledger.json');
const folderFor = (home: string, path: string): string =>
  join(recordsFolder(home), `${basename(path).replace(/^\./, '')}-${digestOf(path).slice(0, 8)}`);

/** With no readable record we still find our entries by their command, so a lost one is no error. */
function read<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return undefined;
  }
}

export function readReceipt(home: string, path: string): Receipt | undefined {
  return read(join(folderFor(home, path), 'receipt.json'), receipt);
}

export function saveReceipt(home: string, path: string, value: Receipt | undefined): Promise<void> {
  const file = join(folderFor(home, path), 'receipt.json');
  return value ? writeFileAtomically(file, JSON.stringify(value)) : rm(file, { force: true });
}

/** Keeps the first copy of a file, from before we ever changed it, and the latest few. */
export async function backUp(home: string, path: string, text: string): Promise<string> {
  const folder = folderFor(home, path);
  const earlier = (await readdir(folder).catch(() => [])).filter((name) => COPY.test(name)).sort();
  // Later than every other, so that a clock that is set back cannot make it pass for the first.
  const latest = Date.parse(earlier.at(-1)?.replace(COPY, '$1:$2:$3') ?? '') || 0;
  const time = new Date(Math.max(Date.now(), latest + 1));
  const backup = join(folder, `${time.toISOString().replaceAll(':', '-')}.bak`);
  await writeFileAtomically(backup, text);
  for (const old of earlier.slice(1, 1 - LATEST_COPIES)) await rm(join(folder, old)).catch(() => {});
  return backup;
}

export function readInstallRecord(home: string): InstallRecord {
  return read(installRecordFile(home), installRecord) ?? installRecord.parse({ projects: {}, folders: [] });
}

/** The clients that were set up for this home. */
export function clientsIn({ standalone, projects }: InstallRecord): string[] {
  return [...new Set([...standalone, ...Object.values(projects).flat()])];
}

/** The projects in which a client has a rule. */
export function projectsOf({ projects }: InstallRecord, client: string): string[] {
  return Object.keys(projects).filter((project) => projects[project]?.includes(client));
}

export async function changeInstallRecord(
  home: string,
  change: (record: InstallRecord) => void,
): Promise<void> {
  const value = readInstallRecord(home);
  const before = JSON.stringify(value);
  change(value);
  if (JSON.stringify(value) !== before)
    await writeFileAtomically(installRecordFile(home), JSON.stringify(value));
}
