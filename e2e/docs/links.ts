import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { nodesIn, ROOT } from './pages.ts';

const MAX_IMAGE_BYTES = 200_000;

function targetOf(page, url) {
  const [file, anchor] = decodeURI(url).split('#');
  return { path: file ? posix.join(posix.dirname(page.path), file) : page.path, anchor };
}

/** Links to other sites are not followed. */
export function targetsIn(page) {
  return nodesIn(page.tree, 'link', 'image', 'definition')
    .filter(({ url }) => !/^\w+:/.test(url))
    .map((node) => ({ ...node, ...targetOf(page, node.url) }));
}

export function linkFaults(page, pages) {
  return targetsIn(page).flatMap(({ type, url, alt, path, anchor }) => {
    if (!existsSync(join(ROOT, path))) return [`${url} does not exist`];
    if (anchor && !pages.get(path)?.anchors.includes(anchor)) return [`${url} has no such heading`];
    if (type !== 'image') return [];
    if (!alt) return [`${url} has no description`];
    return statSync(join(ROOT, path)).size > MAX_IMAGE_BYTES ? [`${url} is too large`] : [];
  });
}

/** Pages that a README does not list, and pictures that no page shows. */
export function strayFaults(pages) {
  const reached = (...from) => from.flatMap(targetsIn).map(({ path }) => path);
  const images = readdirSync(join(ROOT, 'docs/images')).map((name) => `docs/images/${name}`);
  const unlisted = (readme) =>
    [...pages.keys()]
      .filter((path) => path !== readme && !reached(pages.get(readme)).includes(path))
      .map((path) => `${readme} does not list ${path}`);
  const shown = reached(...pages.values());
  return [
    ...['README.md', 'README.zh-CN.md'].flatMap(unlisted),
    ...images.filter((path) => !shown.includes(path)).map((path) => `no page shows ${path}`),
  ];
}
