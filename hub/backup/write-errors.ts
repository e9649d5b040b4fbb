import { isOutOfSpace } from '../../core/errors.ts';
import { backupError } from '../../core/wording/backup.ts';

/** The system's own message names a temporary file, or nothing at all. */
export function explainWrite(path: string, error: unknown): unknown {
  return isOutOfSpace(error) ? backupError('disk_full', (words) => words.diskFull(path)) : error;
}
