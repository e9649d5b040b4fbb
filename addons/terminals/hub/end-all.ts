import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from './backend.ts';
import { runTmux } from './tmux.ts';

/** Ends a home's tmux terminals with no hub. Once its folder is deleted, nothing could reach them. */
export async function endTmuxOf(home: string): Promise<void> {
  const folder = join(home, 'terminals');
  const program = existsSync(folder) && (await findProgram('tmux', process.env));
  // It fails when no server is running.
  if (program) await runTmux({ program, folder, env: process.env }, ['kill-server']).catch(() => {});
}
