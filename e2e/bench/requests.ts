import { once } from 'node:events';
import { Home } from '../support/home.ts';
import { type Figure, median, takeTurns, timeMs } from './measure.ts';

const CHAT = '0f8fad5b-d9cb-469f-a165-70867728950e';
const ASKING = { session_id: CHAT, hook_event_name: 'PermissionRequest', tool_name: 'Bash' };

export async function measureRequests(): Promise<Figure[]> {
  const home = new Home();
  try {
    await home.startHub();
    await (await home.connect({ client: 'claude-code' })).select('Asking', { composerId: CHAT });
    const events = home.events();
    await events.next();

    /** As the panel does: it hears of a change, and reads the list. */
    async function untilShown() {
      for (;;) {
        const { name, data } = (await events.next()).value;
        if (name !== 'changed' || data.topic !== 'requests') continue;
        const [request] = (await home.get('/api/requests')).requests;
        if (request) return request;
      }
    }

    async function round() {
      const start = performance.now();
      const hook = home.spawn(['hook', 'claude']);
      hook.stdin.end(JSON.stringify({ ...ASKING, tool_input: { command: 'npm test' } }));
      const { id } = await untilShown();
      const shownMs = performance.now() - start;
      const answeredMs = await timeMs(async () => {
        const answering = home.post('/api/requests/answer', { id, decision: 'allow' });
        const [[output]] = await Promise.all([once(hook.stdout, 'data'), answering]);
        if (!String(output).includes('"allow"')) throw new Error(`The hook printed ${output}`);
      });
      return { shownMs, answeredMs };
    }

    const samples = (await takeTurns({ round }, { rounds: 40, pauseMs: 50 })).round;
    const [shown, answered] = ['shownMs', 'answeredMs'].map((name) =>
      median(samples.map((each) => each[name])),
    );
    return [
      { name: 'from the spawn of its hook until a request is listed', value: shown, unit: 'ms', target: 250 },
      { name: 'from an answer until the hook has printed it', value: answered, unit: 'ms', target: 50 },
    ];
  } finally {
    await home.dispose();
  }
}
