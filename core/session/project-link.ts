import type { SessionView } from '../api/views.ts';

/** Only clients that document a link to a folder. Cursor's deeplinks have none. */
const FOLDER_LINKS = new Map([['vscode', 'vscode://file/']]);

/** A link that raises the client's window on the session's project, where there is one. */
export function projectLink({ client, workspace }: Pick<SessionView, 'client' | 'workspace'>) {
  const start = FOLDER_LINKS.get(client ?? '');
  // The agent names the folder, so a network share is refused: opening one would contact its host.
  const [, drive, path] = /^(?:([a-z]:)[\\/]|\/)(?![\\/])(.+)$/i.exec(workspace ?? '') ?? [];
  if (!start || !path) return undefined;
  const names = path.split(/[\\/]/).filter(Boolean);
  if (names.some((name) => /^\.\.?$|\p{Surrogate}/u.test(name))) return undefined;
  return `${start}${drive ? `${drive}/` : ''}${names.map(encodeURIComponent).join('/')}/`;
}
