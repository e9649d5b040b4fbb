// Fails if folders of the hub import one another in a circle. Biome finds only cycles of files.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { globSync } from 'tinyglobby';

/** A folder or a file directly in `hub/`, or the hub's part of an add-on. */
const folderOf = (path: string): string => /^(hub\/[^/]+|addons\/[^/]+\/hub)/.exec(path)?.[0] ?? '';

/** For each folder, those that it imports, with one import as an example. Imports of types count too. */
const imports = new Map<string, Map<string, string>>();
for (const file of globSync(['hub/**/*.ts', 'addons/*/hub/**/*.ts', '!**/*.{test,testing}.ts'])) {
  const targets = imports.get(folderOf(file)) ?? new Map<string, string>();
  imports.set(folderOf(file), targets);
  for (const [, path = ''] of readFileSync(file, 'utf8').matchAll(/(?:from |import\(?\s*)'(\.[^']+)'/g)) {
    const target = posix.join(posix.dirname(file), path);
    // It has only types: those of the parts that every folder is handed.
    if (target !== 'hub/hub.ts' && folderOf(target) !== folderOf(file))
      targets.set(folderOf(target), `${file} imports ${target}`);
  }
}

const visited = new Set<string>();
function visit(folder: string, folders: string[], examples: string[]): void {
  if (folders.includes(folder)) {
    console.error(['A cycle of folders:', ...examples.slice(folders.indexOf(folder))].join('\n  '));
    process.exitCode = 1;
  }
  if (visited.has(folder)) return;
  visited.add(folder);
  for (const [next, example] of imports.get(folder) ?? [])
    visit(next, [...folders, folder], [...examples, example]);
}
for (const folder of imports.keys()) visit(folder, [], []);
