import { homedir } from 'node:os';
import { basename, dirname, extname, join } from 'node:path';
import type { Fault } from '../../core/api/context.ts';
import type { Library, Playbook } from '../../core/context/playbook.ts';
import { messageOf, wordError } from '../../core/errors.ts';
import { readTextFile } from '../../host/text.ts';
import type { Hub } from '../hub.ts';
import { digestOf } from '../lib/digest.ts';
import { findFiles } from '../lib/folders.ts';

const FRESH_MS = 10_000;
const MAX_PLAYBOOKS = 300;
const MAX_WORKSPACES = 100;
const SKILL_FOLDERS = ['.cursor/skills', '.claude/skills', '.agents/skills'];

const isSkill = (name: string): boolean => /^skill\.md$/i.test(name);
/** Our own rule is how the loop runs, and no playbook. */
const isRule = (name: string): boolean => /\.mdc$/i.test(name) && name !== 'persistent-chat.mdc';

type FileRead = { path: string; text: string } | Fault;

interface CacheEntry {
  readAt: number;
  reading: Promise<void>;
  library?: Library;
  faults?: Fault[];
  digest?: string;
}

/** The playbooks of each workspace in use, held in memory so that no message waits for a file. */
export function cachePlaybooks(hub: Hub) {
  const cache = new Map<string | null, CacheEntry>();
  return {
    of: (workspace: string | null): Library | undefined => cache.get(workspace)?.library,
    /** The files that are left out, and why. */
    faultsOf: (workspace: string | null): Fault[] => cache.get(workspace)?.faults ?? [],
    /** Reads them again, unless that was done a moment ago. */
    refresh(workspace: string | null, freshMs = FRESH_MS): Promise<void> {
      const entry = cache.get(workspace) ?? { readAt: 0, reading: Promise.resolve() };
      if (Math.abs(hub.clock.now() - entry.readAt) < freshMs) return entry.reading;
      entry.readAt = hub.clock.now();
      entry.reading = entry.reading
        .then(() => read(hub, workspace, entry))
        .catch((error: unknown) => hub.log.error('playbooks not read', error));
      cache.delete(workspace);
      cache.set(workspace, entry);
      const [oldest = null] = cache.keys();
      if (cache.size > MAX_WORKSPACES) cache.delete(oldest);
      return entry.reading;
    },
  };
}

async function read(hub: Hub, workspace: string | null, entry: CacheEntry): Promise<void> {
  const paths = await findPlaybooks(hub, workspace);
  const files: FileRead[] = [];
  for (const path of paths.slice(0, MAX_PLAYBOOKS)) {
    try {
      files.push({ path, text: await readTextFile(path) });
    } catch (error) {
      files.push({ path, cause: wordError(error, hub.settings.language) });
    }
  }
  const firstUnread = paths[MAX_PLAYBOOKS];
  if (firstUnread)
    files.push({ path: firstUnread, cause: `only the first ${MAX_PLAYBOOKS} of ${paths.length} are read` });
  const digest = digestOf(files);
  if (digest === entry.digest) return;
  const parsed = files.length > 0 ? await parseAll(files, workspace) : { library: undefined, faults: [] };
  Object.assign(entry, { digest, ...parsed });
}

/** The project's before the person's, since the first of a name wins. One by one, to leave the disk to replies. */
async function findPlaybooks({ env, home }: Hub, workspace: string | null): Promise<string[]> {
  type Search = Parameters<typeof findFiles>;
  const under = (root: string): Search[] => [
    [join(root, '.cursor/rules'), 3, isRule],
    ...SKILL_FOLDERS.map((folder): Search => [join(root, folder), 2, isSkill]),
  ];
  const searches: Search[] = workspace
    ? [...under(workspace), [join(workspace, 'skills'), 2, isSkill], [workspace, 0, isSkill]]
    : [];
  searches.push(
    [join(home, 'playbooks'), 1, (name) => /\.mdc?$/i.test(name)],
    ...under(env.HOME ?? homedir()),
  );
  const paths: string[] = [];
  for (const search of searches) paths.push(...(await findFiles(...search)));
  return [...new Set(paths)];
}

async function parseAll(files: FileRead[], workspace: string | null): Promise<Partial<CacheEntry>> {
  const { parsePlaybook } = await import('../../core/context/parse-playbook.ts');
  const byName = new Map<string, Playbook>();
  const isProjects = (path: string): boolean => workspace !== null && path.startsWith(join(workspace, '/'));
  const faults = files.filter((file) => 'cause' in file);
  for (const { path, text } of files.filter((file) => 'text' in file)) {
    const fileName = isSkill(basename(path)) ? basename(dirname(path)) : basename(path, extname(path));
    try {
      const playbook = parsePlaybook(text, path, fileName);
      const first = byName.get(playbook.name);
      if (!first && playbook.use) byName.set(playbook.name, playbook);
      // A copy for another client is no loss, and the project's may take the place of the person's.
      else if (first && first.use !== playbook.use && isProjects(first.path) === isProjects(path))
        faults.push({ path, cause: `${first.path} has the same name` });
    } catch (error) {
      faults.push({ path, cause: messageOf(error) });
    }
  }
  const playbooks = [...byName.values()];
  const digest = digestOf(playbooks.map(({ name, path, use, keywords }) => [name, path, use, keywords]));
  return { library: { playbooks, digest }, faults };
}
