import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { installAgents, installSystemPrograms, isolation, REAL_PATH } from '../../build/real-programs.ts';
import { type Figure, Skipped } from './measure.ts';

/** What our hooks add to a tool call of the real agent CLIs, which run only with no network and no environment. */
export async function measureToolRounds(): Promise<Figure[]> {
  if (!(await installAgents()) || !(await installSystemPrograms()))
    throw new Skipped('The agent CLIs could not be installed.');
  const isolated = await isolation();
  if (!isolated) throw new Skipped('It needs a network namespace, on Linux.');
  const program = [process.execPath, '--import=tsx', 'e2e/bench/tool-rounds.program.ts'];
  const { stdout } = await promisify(execFile)('env', ['-i', `PATH=${REAL_PATH}`, ...isolated, ...program]);
  return JSON.parse(stdout);
}
