import { cpus, totalmem } from 'node:os';
import { measureBackup } from './backup.ts';
import { measureBrain } from './brain.ts';
import { measureChanges } from './changes.ts';
import { measureChannels } from './channels.ts';
import { measureClients } from './clients.ts';
import { measureGoals } from './goals.ts';
import { measureIdle } from './idle.ts';
import { measureLatency } from './latency.ts';
import { type Figure, Skipped } from './measure.ts';
import { measurePanel } from './panel.ts';
import { measurePeer } from './peer.ts';
import { measureReplyPath } from './reply-path.ts';
import { isMissed, table } from './report.ts';
import { measureRequests } from './requests.ts';
import { measureScale } from './scale.ts';
import { measureStart } from './start.ts';
import { measureTerminals } from './terminals.ts';
import { measureToolRounds } from './tool-rounds.ts';
import { measureTriggers } from './triggers.ts';
import { measureWaking } from './waking.ts';

/** `npm run bench -- NAME…` runs only those. */
const BENCHMARKS: Record<string, () => Promise<Figure[]>> = {
  latency: measureLatency,
  path: measureReplyPath,
  start: measureStart,
  idle: measureIdle,
  peer: measurePeer,
  scale: measureScale,
  clients: measureClients,
  waking: measureWaking,
  requests: measureRequests,
  hooks: measureToolRounds,
  panel: measurePanel,
  goals: measureGoals,
  changes: measureChanges,
  terminals: measureTerminals,
  brain: measureBrain,
  triggers: measureTriggers,
  channels: measureChannels,
  backup: measureBackup,
};
/** It installs a database server, and takes three minutes by itself. */
const ONLY_BY_NAME = 'backup';

/** False if a target was missed or the part failed. The other parts run either way. */
async function runPart(name: string): Promise<boolean> {
  console.log(`\n## ${name}\n`);
  try {
    const figures = await BENCHMARKS[name]();
    console.log(table(figures));
    return !figures.some(isMissed);
  } catch (error) {
    console.log(error instanceof Skipped ? `Not run. ${error.message}` : error);
    return error instanceof Skipped;
  }
}

const usual = Object.keys(BENCHMARKS).filter((name) => name !== ONLY_BY_NAME);
const wanted = process.argv.length > 2 ? process.argv.slice(2) : usual;
const unknown = wanted.find((name) => !BENCHMARKS[name]);
if (unknown)
  throw new Error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(BENCHMARKS).join(', ')}`);

const machine = `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`Node ${process.version} on ${process.platform}, ${machine}`);
const failed = [];
for (const name of wanted) if (!(await runPart(name))) failed.push(name);
const verdict = failed.length ? `Missed or failed: ${failed.join(', ')}.` : 'No target was missed.';
console.log(`\n${verdict} It took ${Math.round(process.uptime())} s.`);
process.exit(failed.length ? 1 : 0);
