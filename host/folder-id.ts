import { statSync } from 'node:fs';
import { hostname } from 'node:os';

/** Equal in two processes only where `path` leads both to the same folder, and not to a copy on another machine. */
export function folderId(path: string): string | undefined {
  try {
    const { dev, ino, birthtimeMs } = statSync(path);
    return [hostname(), dev, ino, birthtimeMs].join(' ');
  } catch {
    return undefined;
  }
}
