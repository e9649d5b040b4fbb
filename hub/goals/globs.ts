import { realpath } from 'node:fs/promises';
import { isAbsolute, join, relative } from 'node:path';
import picomatch from 'picomatch';

/** A folder stands for all that is in it, and a glob with no slash, such as `*.test.js`, matches at any depth. */
export function matcherOf(globs: string[]): (path: string) => boolean {
  const patterns = globs.flatMap((glob) => {
    const rooted = glob.includes('*') && !glob.includes('/') ? `**/${glob}` : glob;
    return [rooted, `${rooted}/**`];
  });
  const matches = picomatch(patterns, { dot: true, nocase: process.platform !== 'linux' });
  // A name such as `app/(shop)/[id]` may be meant as it is written.
  return (path) => matches(path) || globs.some((glob) => path === glob || path.startsWith(`${glob}/`));
}

/** Git holds a symbolic link, and not what is behind it. Undefined when `glob` leads out of the workspace. */
export async function behindLinks(glob: string, workspace: string): Promise<string | undefined> {
  const [root, base] = [await realpath(workspace), baseOf(glob)];
  const target = base && (await realpath(join(root, base)).catch(() => ''));
  if (!target) return glob;
  const path = pathWithin(root, target);
  if (path === undefined) return undefined;
  return path ? path + glob.slice(base.length) : glob;
}

/** With forward slashes. Undefined when `target` is outside `root`. */
export function pathWithin(root: string, target: string): string | undefined {
  const path = relative(root, target).replace(/\\/g, '/');
  return /^\.\.(\/|$)/.test(path) || isAbsolute(path) ? undefined : path;
}

/** The part of a glob before its first wildcard. */
export function baseOf(glob: string): string {
  return picomatch.scan(glob).base;
}
