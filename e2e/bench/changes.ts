import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Home } from '../support/home.ts';
import { largeProject } from './goals.ts';
import { type Figure, interleave, timeMs } from './measure.ts';
import { REST_MS, replySampler } from './replies.ts';

const ROUNDS = 500;
/** Each is sent at another moment of a point, evenly from its start to its end. */
const REPLIES = 41;
/** Until the hub has begun to pack what is due. */
const UPKEEP_MS = 6000;

const run = promisify(execFile);

async function packedMegabytes(home: Home): Promise<number> {
  await sleep(UPKEEP_MS);
  // It fails once the hub runs no git.
  while (await run('pgrep', ['-P', `${home.hub.pid}`, 'git']).catch(() => false)) await sleep(500);
  return Number.parseInt((await run('du', ['-sk', join(home.folder, 'restore-points')])).stdout, 10) / 1024;
}

export async function measureChanges(): Promise<Figure[]> {
  return [...(await measureProject(5000)), ...(await measureProject(50_000))];
}

/** Through the real hub, with one file changed and one added in each round. */
async function measureProject(files: number): Promise<Figure[]> {
  const home = await new Home().startHub();
  try {
    await home.post('/api/settings', { sessionAutoContinue: false });
    const project = largeProject(home.makeFolder('large'), files);
    const [agent, otherAgent] = [await home.connect(), await home.connect()];
    const replyMs = replySampler(home.address, otherAgent, await otherAgent.select('Other'));
    const plainJoinMs = await timeMs(() => agent.select('Small', { workspace: home.makeFolder('small') }));
    let token = '';
    const joinMs = await timeMs(async () => {
      token = await agent.select('Large', { workspace: project.root });
    });
    const firstMs = await timeMs(() => home.get('/api/changes', { token }));
    const firstMb = await packedMegabytes(home);

    let round = 0;
    const prepare = () => {
      round++;
      project.write({
        'src/1/1.js': `export default ${round};\n`,
        [`src/${round % 500}/new-${round}.js`]: `${round}`,
      });
      return home.reply(token, 'Go on');
    };
    const report = () => agent.wait(token, `Round ${round}`);
    const message = async () => {
      await prepare();
      return timeMs(report);
    };
    // Marking takes its turn after the point, and is refused there: so it tells when the point is on disk.
    const pointSaved = () => home.request('POST', '/api/changes/seen', { body: { token, point: 'none' } });
    const point = async () => {
      await prepare();
      return timeMs(() => report().then(pointSaved));
    };
    const status = () => timeMs(() => run('git', ['status', '--porcelain'], { cwd: project.root }));
    const ms = await interleave({ message, point, status }, { rounds: 15, pauseMs: 100 });

    const replyAfter = async (delayMs: number) => {
      await prepare();
      const reported = sleep(REST_MS).then(report).then(pointSaved);
      return (await Promise.all([replyMs(REST_MS + delayMs), reported]))[0];
    };
    let step = 0;
    const replies = await interleave(
      {
        busy: () => replyAfter(((step++ % REPLIES) / REPLIES) * ms.point),
        first: () => replyAfter(5),
        quiet: replyMs,
      },
      { rounds: REPLIES, pauseMs: 30 },
    );
    while (round < ROUNDS) await message();
    const lastMb = await packedMegabytes(home);

    const size = `${files.toLocaleString('en')} files`;
    const floor = { name: '`git status`', value: ms.status };
    const quiet = { name: 'with no point being saved', value: replies.quiet };
    return [
      { name: `a restore point in ${size}`, value: ms.point, unit: 'ms', floor, target: 2 },
      { name: 'from the report to a queued message', value: ms.message, unit: 'ms', floor, target: 2 },
      {
        name: "another session's reply meanwhile",
        value: replies.busy,
        unit: 'ms',
        floor: quiet,
        target: 1.5,
      },
      {
        name: 'one sent just as the point begins',
        value: replies.first,
        unit: 'ms',
        floor: quiet,
        target: 1.5,
      },
      {
        name: 'joining',
        value: joinMs,
        unit: 'ms',
        floor: { name: 'in an empty folder', value: plainJoinMs },
      },
      { name: 'the first point, after that', value: firstMs, unit: 'ms' },
      { name: 'its size', value: firstMb, unit: 'MB' },
      { name: `${ROUNDS} rounds beyond it`, value: lastMb - firstMb, unit: 'MB', target: 20 },
    ];
  } finally {
    await home.dispose();
  }
}
