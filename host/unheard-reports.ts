// Reports that were made while no hub was there to hear them, a file each until a hub has taken them.
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { UnheardReport } from '../core/api/agent.ts';
import { ApiError } from '../core/errors.ts';
import { writeFileAtomically } from './write-file.ts';

export function saveUnheardReport(folder: string, report: UnheardReport): Promise<void> {
  const madeAt = Date.now() - report.ageMs;
  const name = `${madeAt}-${String(report.sequence).padStart(10, '0')}-${report.serverId}.json`;
  return writeFileAtomically(join(folder, name), JSON.stringify({ madeAt, report }));
}

/**
 * Hands over the reports, or those of one server, oldest first, and removes each that is taken. One that is
 * refused or cannot be read stays. Rejects when `take` should be tried again.
 */
export async function handOverUnheardReports(
  folder: string,
  take: (report: UnheardReport) => Promise<unknown>,
  serverId = '',
): Promise<void> {
  const names = await readdir(folder).catch(() => []);
  for (const name of names.filter((each) => each.endsWith(`${serverId}.json`)).sort()) {
    const path = join(folder, name);
    const saved = await readFile(path, 'utf8')
      .then(JSON.parse)
      .catch(() => undefined);
    if (!saved) continue;
    try {
      await take({ ...saved.report, ageMs: Math.max(0, Date.now() - saved.madeAt) });
      await rm(path, { force: true });
    } catch (error) {
      if (!(error instanceof ApiError && error.status < 500)) throw error;
    }
  }
}
