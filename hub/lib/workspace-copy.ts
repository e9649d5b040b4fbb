// What goals and restore points share: a git repository of our own, which holds a workspace byte for byte.
import { readFileSync, type Stats } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Git } from '../../host/git.ts';
import { writeFileAtomically } from '../../host/write-file.ts';

export const MAX_FILES = 200_000;
export const GIT_LIMIT_MS = 5 * 60_000;

const SECRET_FILE =
  /(^|\/)(\.env[^/]*|\.dev\.vars|\.(npmrc|yarnrc\.yml|pypirc|netrc|pgpass|htpasswd|git-credentials)|id_(rsa|dsa|ecdsa|ed25519)[^/]*|(credentials|\.?secrets?)(\.(json|ya?ml|toml|ini|txt))?|(client_secret|service[-_]?account)[^/]*\.json|[^/]*\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate))$|(^|\/)\.(ssh|aws|gnupg|kube|docker|secrets)\//i;
const KEY_BYTES = 16 * 1024;

/** What tools leave behind, even in a folder with no `.gitignore`. */
export const TOOL_OUTPUT =
  'node_modules/ __pycache__/ .venv/ .*_cache/ .nyc_output/ /coverage/ .coverage .DS_Store Thumbs.db .idea/ *.swp'.split(
    ' ',
  );

/** By its name, or as a private key, which `ssh-keygen` writes under any name. */
export function isSecretFile(workspace: string, path: string, found: Stats | undefined): boolean {
  if (SECRET_FILE.test(path)) return true;
  if (!found?.isFile() || found.size > KEY_BYTES || /\.(?!json$)\w+$/.test(path)) return false;
  try {
    return readFileSync(join(workspace, path)).includes('PRIVATE KEY-----');
  } catch {
    return true;
  }
}

/** The top of the checkout that has `workspace` as its folder `prefix`. */
export function topOf(workspace: string, prefix: string): string {
  return resolve(workspace, prefix.replace(/[^/]+/g, '..'));
}

/** Its attributes outrank the project's, so no filter or line ending changes a file. */
export async function initRepository(folder: string, git: Git): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await git.run('init', '--quiet', '--template=');
  const attributes = '* -text -filter -ident !working-tree-encoding !diff\n';
  await writeFileAtomically(join(folder, 'info/attributes'), attributes);
}

/** The files that are neither in the index nor ignored. Git lists an inner repository as one folder, so each is opened. */
export async function listNewFiles(git: Git, folder: string, clipBytes?: number): Promise<string[]> {
  const paths = await git.list(['ls-files', '--others', '--exclude-standard'], { clipBytes });
  const files = paths.filter((path) => !path.endsWith('/'));
  for (const inner of paths.filter((path) => path.endsWith('/'))) {
    const root = join(folder, inner);
    // A linked worktree is another agent's workspace.
    if (/[\\/]worktrees[\\/][^\\/]+$/.test(await readFile(join(root, '.git'), 'utf8').catch(() => '')))
      continue;
    // With an empty index, since the paths in ours are not from this folder.
    const inside = git.with({ GIT_WORK_TREE: root, GIT_INDEX_FILE: join(root, '.pchat-no-index') }, root);
    for (const path of await listNewFiles(inside, root, clipBytes)) files.push(inner + path);
  }
  return files;
}

export function updateIndex(git: Git, paths: string[], ...flags: string[]): Promise<string> {
  const input = paths.map((path) => `${path}\0`).join('');
  return git.output(['update-index', ...flags, '-z', '--stdin'], { input });
}
