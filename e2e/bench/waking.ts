import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Home } from '../support/home.ts';
import { type Figure, timeMs } from './measure.ts';

const ROUNDS = 15;

/** From the person's reply until Claude Code's waker has exited, which is all of a wake-up that is ours. */
export async function measureWaking(): Promise<Figure[]> {
  const home = await new Home().startHub();
  try {
    const session_id = randomUUID();
    const agent = await home.connect({ client: 'claude-code' });
    const samples = [];
    const token = await agent.select('A chat', { composerId: session_id });
    const input = JSON.stringify({ session_id, hook_event_name: 'StopFailure', error: 'rate_limit' });
    while (samples.length < ROUNDS) {
      const waker = home.run(['hook', 'claude', '--wake'], { input });
      await home.run(['hook', 'claude'], { input });
      await home.until(token, ({ waking }) => waking === 'wakes');
      // The session counts as wakeable while its next waker is still starting.
      await sleep(1000);
      const wake = async () => {
        await home.reply(token, 'Go on.');
        if ((await waker).code !== 2) throw new Error('The waker woke nothing.');
      };
      samples.push(await timeMs(wake));
      await agent.wait(token, `Report ${samples.length}`);
    }
    const name = `a reply to an OFF chat, until its wake-up reaches the client (slowest of ${ROUNDS})`;
    return [{ name, value: Math.max(...samples), unit: 'ms', target: 2000 }];
  } finally {
    await home.dispose();
  }
}
