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

/** Also when one is spelled in another letter case or through a link, as macOS has /tmp for /private/tmp. */
export function isSamePath(a: string | null | undefined, b: string | null | undefined): boolean {
  if (!a || !b || a === b) return a === b;
  const id = folderId(a);
  return id !== undefined && id === folderId(b);
}
