/**
 * One spelling for a folder, however a client wrote it: `file:///c%3A/a%20b`, `/c:/a b` and `C:\a b\` are
 * all `C:\a b`. Null when it is not an absolute path, since guessing would mean the home folder.
 */
export function normalizeWorkspace(given: string | undefined): string | null {
  let path = given?.trim() ?? '';
  if (/^file:\/\/|^\/[a-z]%3a/i.test(path)) {
    path = percentDecode(path.replace(/^file:\/\/(localhost)?(?=\/)/i, '').replace(/^file:/i, ''));
  }
  const drive = /^\/?([a-z]):(?:[\\/](.*))?$/is.exec(path);
  if (drive) return `${drive[1]?.toUpperCase()}:\\${segments(drive[2] ?? '', /[\\/]/).join('\\')}`;
  if (/^(\\\\|\/\/)[^\\/]/.test(path)) return `\\\\${segments(path, /[\\/]/).join('\\')}`;
  return path.startsWith('/') ? `/${segments(path, /\//).join('/')}` : null;
}

/** Whether two spellings lead to one folder, which only the file system can tell. */
export type IsSamePath = (a: string, b: string) => boolean;

export function isInside(path: string, folder: string): boolean {
  const withEnd = (each: string): string => each.replaceAll('\\', '/').replace(/\/?$/, '/');
  return withEnd(path).startsWith(withEnd(folder));
}

/** Where a hook finds the agent. */
export interface ReportedWorkspace {
  workspace?: string;
  checkout?: { main?: string };
}

/** The folder that a chat's hooks stand for, after `last`. Only another checkout moves it, and never a `cd`. */
export function reportedAfter(last: string | undefined, reported: ReportedWorkspace): string | undefined {
  const folder = normalizeWorkspace(reported.workspace) ?? last;
  if (!last || !folder) return folder;
  return reported.checkout && (reported.checkout.main || !isInside(folder, last)) ? folder : last;
}

/**
 * A session's workspace once its hooks, which stood for `last`, stand for `now`. A folder that the agent named
 * is kept as far as it can be: it may be a package of the checkout, or lie apart from it.
 */
export function followWorkspace(
  current: string | null,
  { last, now, checkout }: { last?: string; now?: string } & Pick<ReportedWorkspace, 'checkout'>,
): string | null {
  if (!current || !now) return current ?? now ?? null;
  const main = normalizeWorkspace(checkout?.main);
  const isThere = isInside(current, now) && (!last || last === now || !isInside(last, now));
  if (isThere) return current;
  if (last && last !== now && isInside(current, last))
    return main || isInside(last, now) ? now + current.slice(last.length) : now;
  // An agent in a worktree may still name the main checkout, which its instructions have had from the start.
  const isLeftBehind = (main && isInside(current, main)) || (last && last !== now && isInside(last, current));
  return isLeftBehind ? now : current;
}

function segments(path: string, separator: RegExp): string[] {
  return path.split(separator).filter((segment) => segment !== '' && segment !== '.');
}

function percentDecode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
