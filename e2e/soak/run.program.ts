import { randomInt } from 'node:crypto';
import { tmpdir } from 'node:os';
import { parseArgs } from 'node:util';
import { seeded } from '../../core/random.testing.ts';
import { Disk } from './disk.ts';
import { countAbandonedReports, judge } from './judge.ts';
import { fillReplyIds, lookForLeaks } from './leaks.ts';
import { dropInSilence, storm } from './storm.ts';
import { World } from './world.ts';

const SIZES = {
  full: { sessions: 50, messages: 10_000, kills: 1000, fullDisks: 8, longestFullMs: 30_000 },
  short: { sessions: 22, messages: 800, kills: 80, fullDisks: 2, longestFullMs: 2000 },
};
const LEAK_RUN = { warmUp: 3000, messages: 5000 };

const { values: options } = parseArgs({
  options: {
    short: { type: 'boolean' },
    leaks: { type: 'boolean' },
    seed: { type: 'string', default: String(randomInt(2 ** 31)) },
    'small-disk': { type: 'boolean' },
  },
});
if (!/^\d+$/.test(options.seed)) throw new Error(`--seed must be a whole number, not "${options.seed}".`);
const size = options.short ? SIZES.short : SIZES.full;
const startedAt = Date.now();
const say = (text) =>
  console.log(`${String(Math.round((Date.now() - startedAt) / 1000)).padStart(5)} s  ${text}`);

/** Each of these gives what went wrong. */
async function soak(world) {
  if (!options.short) await fillReplyIds(world);
  await world.open(size.sessions);
  say(`${world.chats.length} sessions on ${world.servers.length} MCP servers`);
  const problems = options.leaks ? [] : await underKills(world);
  if (problems.length === 0 && !options.short) problems.push(...(await overLongRun(world)));
  return [...problems, ...(await world.close())];
}

async function underKills(world) {
  let tenths = 0;
  const onProgress = (kills) => {
    if (kills < ((tenths + 1) * size.kills) / 10) return;
    tenths += 1;
    say(`${kills} kills, ${world.counts.acknowledged} messages acknowledged`);
  };
  await storm(world, { ...size, onProgress });
  await dropInSilence(world);
  return [...(await verdict(world, 'Under kills')), ...tooEasy(world)];
}

async function overLongRun(world) {
  if (process.platform !== 'linux') {
    say('NOT CHECKED: memory and descriptors. That takes Linux.');
    return [];
  }
  world.resume();
  const { figures, leaks } = await lookForLeaks(world, LEAK_RUN);
  for (const line of figures) say(line);
  return [...(await verdict(world, 'With the long run')), ...leaks];
}

async function verdict(world, title) {
  const stuck = (await world.drain()) ? [] : ['the queues did not drain'];
  await world.rest();
  await world.readHistory();
  const ledgers = world.chats.map(({ ledger }) => ledger);
  const violations = judge(ledgers).map(({ kind, session, what }) => `${kind}: ${session}: ${what}`);
  say(`${title}, ${violations.length} violations:`);
  const counts = {
    ...world.counts,
    'reports that failed and were not made again': countAbandonedReports(ledgers),
  };
  for (const name of Object.keys(counts).sort()) console.log(`${String(counts[name]).padStart(14)} ${name}`);
  return [...stuck, ...violations];
}

/** A run that missed its targets proves nothing. */
function tooEasy({ counts, disk }) {
  const hits = ['hub', 'server'].map((name) => counts[`${name} kills with a message in flight`] ?? 0);
  return [
    ...(hits[0] + hits[1] < size.kills / 2 ? ['too easy: most kills hit nothing'] : []),
    ...(counts['messages dropped in silence, then a new report'] ? [] : ['too easy: no message was dropped']),
    ...(disk.canFill && !counts['refused with 507'] ? ['too easy: the full disk refused nothing'] : []),
  ];
}

say(`seed ${options.seed}`);
const disk = new Disk(options['small-disk'] ? tmpdir() : undefined);
const world = new World({ random: seeded(Number(options.seed)), disk });
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => world.fail(new Error(signal)));
const problems = await Promise.race([soak(world), world.failed]).catch((error) => [error.stack]);
for (const problem of problems.slice(0, 40)) console.log(problem);
say(problems.length > 0 ? `FAILED with ${problems.length} problems, seed ${options.seed}` : 'passed');
await world.dispose();
process.exit(problems.length > 0 ? 1 : 0);
