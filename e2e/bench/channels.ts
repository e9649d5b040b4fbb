import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Telegram } from '../channels/telegram.ts';
import { Home, killAndWait } from '../support/home.ts';
import { type Figure, median, quantile, residentMb, timeMs } from './measure.ts';

const [PRESSES, REPLIES] = [60, 300];
/** Words that only the channels' own code, grammy and undici have. */
const MARKS = ['Settled elsewhere', 'getUpdates', 'UND_ERR_PRX'];

export async function measureChannels(): Promise<Figure[]> {
  const phone = await new Telegram().start();
  const [paired, plain] = await Promise.all([withAgent(), withAgent()]);
  try {
    await phone.pairWith(paired.home);
    const [pairedMb, plainMb] = [paired, plain].map(({ home }) => residentMb(home.hub.pid));
    const presses = [];
    for (let count = 0; count < PRESSES; count++) {
      const waiting = paired.agent.wait(paired.token, { prompt: `Number ${count}?`, options: ['Yes'] });
      const question = await phone.until(`Number ${count}?`);
      await phone.when(() => phone.isPolled);
      presses.push(await timeMs(() => Promise.all([phone.press(question, 'Yes'), waiting])));
    }

    for (const method of ['getUpdates', 'sendMessage', 'editMessageText'])
      phone.faults[method] = Array(1000).fill('hang');
    phone.dropConnections();
    const [hung, alone] = [[], []];
    for (let count = 0; count < REPLIES; count++) {
      hung.push(await replyMs(paired, count));
      alone.push(await replyMs(plain, count));
    }

    if ((await marksLoaded(paired.home)) < MARKS.length) throw new Error('The marks find nothing.');
    return [
      { name: 'a press reaches the agent, median', value: median(presses), unit: 'ms', target: 100 },
      { name: 'the same, 95th percentile', value: quantile(presses, 0.95), unit: 'ms', target: 100 },
      {
        name: 'a reply reaches the agent while the service hangs',
        ...{ value: median(hung), unit: 'ms', target: 1.25 },
        floor: { name: 'no channel', value: median(alone) },
      },
      {
        name: 'parts of channels that a hub with none loads',
        value: await marksLoaded(plain.home),
        unit: 'parts',
        target: 0,
      },
      {
        name: 'memory of a hub with Telegram',
        value: pairedMb,
        unit: 'MB',
        floor: { name: 'no channel', value: plainMb },
      },
    ];
  } finally {
    phone.close();
    await Promise.all([paired.home.dispose(), plain.home.dispose()]);
  }
}

async function withAgent() {
  const home = await new Home().startHub();
  await home.post('/api/settings', { sessionAutoContinue: false });
  const agent = await home.connect();
  return { home, agent, token: await agent.select() };
}

/** Each answers a question, which a channel then tries to send. */
async function replyMs({ home, agent, token }, count: number): Promise<number> {
  const waiting = agent.wait(token, { status: 'question', prompt: `Again ${count}?` });
  await home.untilWaiting(token);
  return timeMs(() => Promise.all([home.reply(token, 'Yes'), waiting]));
}

/** Starts the hub anew, and counts the marks in the scripts that it loads. */
async function marksLoaded(home: Home): Promise<number> {
  const folder = home.makeFolder('coverage');
  await home.killHub();
  await home.startHub({ NODE_V8_COVERAGE: folder });
  await home.post('/api/presence');
  for (const { id } of (await home.get('/api/channels')).channels)
    await home.post('/api/channels/pair', { id });
  await killAndWait(home.hub, 'SIGTERM');
  const scripts = readdirSync(folder)
    .flatMap((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')).result)
    .filter(({ url }) => url.startsWith('file:'))
    .map(({ url }) => readFileSync(fileURLToPath(url), 'utf8'));
  if (scripts.length === 0) throw new Error('The hub left no list of its scripts.');
  return MARKS.filter((mark) => scripts.some((script) => script.includes(mark))).length;
}
