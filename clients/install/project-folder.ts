// What a project holds before we add a rule to it. A file that cannot be read counts as absent here: the edit
// of that file is what reports it.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { formatOf } from './edits/config-file.ts';
import { isSectionAlone } from './edits/rule.ts';
import type { Machine } from './installer.ts';
import { readReceipt } from './records.ts';
import { targetOf } from './user-file.ts';

export function contentOf(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

export function settingsIn(path: string): unknown {
  try {
    return formatOf(path).parse(readFileSync(path, 'utf8'));
  } catch {
    return {};
  }
}

/** The file would be there without us. */
export function isProjectsOwn({ home }: Machine, path: string): boolean {
  const text = contentOf(path)?.toString();
  if (text === undefined) return false;
  return !isSectionAlone(text) || typeof readReceipt(home, targetOf(path))?.original === 'string';
}

/** From the nearest folder that has one of `markers` down to `project`. Empty where no folder has one. */
export function foldersFromRoot(project: string, markers = ['.git']): string[] {
  if (markers.some((marker) => existsSync(join(project, marker)))) return [project];
  const above = dirname(project) === project ? [] : foldersFromRoot(dirname(project), markers);
  return above.length > 0 ? [...above, project] : [];
}
