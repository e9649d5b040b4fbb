import { copyFileSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import which from 'which';
import { placeStandIn } from '../brain/brain.ts';
import { Home } from '../support/home.ts';

const PROGRAMS = ['node', 'sh', 'git', 'ps', 'cat', 'sleep', 'stty', 'dirname'];

/** A scratch home whose programs find no real agent CLI, and can reach nothing but servers of the test. */
export class SealedHome extends Home {
  standIn = placeStandIn(this);

  constructor() {
    super({ PCHAT_TERMINAL_BACKEND: 'pty', CURSOR_PROXY_PORT: '0' });
    const bin = this.makeFolder('bin');
    for (const name of PROGRAMS) symlinkSync(which.sync(name), join(bin, name));
    // A login shell would bring the machine's own PATH back.
    const noShell = join(bin, 'no-shell');
    writeFileSync(noShell, '#!/bin/sh\n', { mode: 0o755 });
    const fence = join(this.root, 'fence.mjs');
    copyFileSync(new URL('./fence.program.ts', import.meta.url), fence);
    Object.assign(this.env, {
      PATH: bin,
      SHELL: noShell,
      TMPDIR: this.makeFolder('tmp'),
      CURSOR_PATH: this.standIn,
      NODE_OPTIONS: `--import=${pathToFileURL(fence)}`,
    });
  }

  /** The addresses that the fence had to stop. */
  get strayed() {
    const path = join(this.root, 'strayed.txt');
    return existsSync(path) ? readFileSync(path, 'utf8') : '';
  }
}
