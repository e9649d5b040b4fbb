import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import GithubSlugger from 'github-slugger';
import { toString as textOf } from 'mdast-util-to-string';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { visit } from 'unist-util-visit';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const markdown = unified().use(remarkParse).use(remarkGfm);

export function nodesIn(tree, ...types) {
  const found = [];
  visit(tree, types, (node) => void found.push(node));
  return found;
}

export const spansIn = (tree) => nodesIn(tree, 'inlineCode').map(({ value }) => value);

/** One Markdown file, by its path from the repository's root. */
export class Page {
  constructor(path, source) {
    this.path = path;
    this.source = source;
    this.tree = markdown.parse(source);
    this.spans = spansIn(this.tree);
  }

  get anchors() {
    const slugger = new GithubSlugger();
    return nodesIn(this.tree, 'heading').map((heading) => slugger.slug(textOf(heading)));
  }

  /** `notRun` is the reason on a fence such as ```sh not-run="needs Slack". */
  get shellBlocks() {
    return nodesIn(this.tree, 'code')
      .filter(({ lang }) => /^(sh|bash|shell|console|zsh)$/.test(lang))
      .map(({ value, meta, position }) => ({
        script: value,
        line: position.start.line,
        notRun: /^not-run="(.+)"$/.exec(meta)?.[1],
      }));
  }

  /** The cells of each row, in every table whose first column is headed `first`. */
  rows(first) {
    return nodesIn(this.tree, 'table')
      .filter(({ children: [head] }) => textOf(head.children[0]) === first)
      .flatMap(({ children }) => children.slice(1).map((row) => row.children));
  }
}

/** The READMEs and the manual, by path. */
export function readPages() {
  const manual = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
  const paths = ['README.md', 'README.zh-CN.md', ...manual.map((name) => `docs/${name}`)];
  return new Map(paths.map((path) => [path, new Page(path, readFileSync(join(ROOT, path), 'utf8'))]));
}
