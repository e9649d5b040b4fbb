// Requiring the electron package would start its download and block until that ended.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { x } from 'tinyexec';

/** The binary of the electron package in `folder`, if it is there. */
export function findElectron(folder: string): string | undefined {
  const pathFile = join(folder, 'path.txt');
  const name = existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron';
  const binary = join(process.env.ELECTRON_OVERRIDE_DIST_PATH || join(folder, 'dist'), name);
  return existsSync(binary) ? binary : undefined;
}

/** Runs Electron's own installer, and gives the binary if there is one afterwards. */
export async function downloadElectron(folder: string, signal: AbortSignal): Promise<string | undefined> {
  const installer = x(process.execPath, [join(folder, 'install.js')], {
    signal,
    nodeOptions: { stdio: 'ignore' },
  });
  return (await installer).exitCode === 0 ? findElectron(folder) : undefined;
}
