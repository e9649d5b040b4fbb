import { Session } from 'node:inspector/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { setDistFolder } from '../../host/program.ts';
import { Home, PCHAT } from '../support/home.ts';
import type { Figure } from './measure.ts';

const ROOT = new URL('../../', import.meta.url).href;
/** Long enough for a receipt, and for the timers that a change sets. */
const SETTLE_MS = 1500;

/** Runs a hub from source in this process, with a panel listening, and lists the files that one reply runs code in. */
export async function measureReplyPath(): Promise<Figure[]> {
  const profiler = new Session();
  profiler.connect();
  await profiler.post('Profiler.enable');
  await profiler.post('Profiler.startPreciseCoverage', { callCount: true });
  const home = new Home();
  setDistFolder(dirname(PCHAT));
  const { startHub } = await import('../../hub/lifecycle/start.ts');
  const hub = await startHub({ env: home.env, host: 'headless' });
  try {
    await home.post('/api/settings', { sessionAutoContinue: false });
    await home.events().next();
    const agent = await home.connect();
    const token = await agent.select('A chat', { workspace: home.makeFolder('project') });
    let files: string[] = [];
    for (const text of ['To warm up', 'Again', 'The one that counts']) {
      const waiting = agent.wait(token, `Before: ${text}`);
      await home.untilWaiting(token);
      await sleep(SETTLE_MS);
      await profiler.post('Profiler.takePreciseCoverage');
      await Promise.all([home.reply(token, text), waiting]);
      await sleep(SETTLE_MS);
      files = (await profiler.post('Profiler.takePreciseCoverage')).result
        .filter(
          ({ url, functions }) => url.startsWith(ROOT) && functions.some(({ ranges }) => ranges[0].count),
        )
        .map(({ url }) => url.slice(ROOT.length))
        .filter((file) => !/^(e2e|node_modules)\//.test(file));
    }
    console.log(`${files.sort().join('\n')}\n`);
    return [
      { name: 'source files that one reply runs code in', value: files.length, unit: 'files', target: 35 },
    ];
  } finally {
    profiler.disconnect();
    await hub.stop('quit');
    await home.dispose();
  }
}
