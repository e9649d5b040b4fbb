import { codeOf } from '../../core/errors.ts';
import { backupRefusal } from '../../core/wording/backup.ts';

/** The system's own message names a temporary file, or nothing at all. */
export function explainWrite(path: string, error: unknown): unknown {
  const code = codeOf(error);
  if (code === 'ENOSPC' || code === 'EDQUOT')
    return backupRefusal('disk_full', (words) => words.diskFull(path));
  return error;
}
