import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** Gives a scratch home what release 4b50c8f wrote for "pchat install" of all six clients, with the project ~/app. */
export function addReleasedInstall(home) {
  const files = JSON.parse(readFileSync(new URL('released-install.json', import.meta.url), 'utf8'));
  for (const [name, text] of Object.entries(files)) {
    const path = name.replace(/^HOME|^DATA/, (top) => (top === 'HOME' ? home.root : home.folder));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text.replaceAll('$HOME', home.root).replaceAll('$DATA', home.folder));
  }
}
