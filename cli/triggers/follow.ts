import { setTimeout as delay } from 'node:timers/promises';
import { state } from '../../core/api/hub.ts';
import { showRun } from '../../core/api/runs.ts';
import { ApiError } from '../../core/errors.ts';
import { RUN_WORDS } from '../../core/wording/runs.ts';
import { callHub } from '../hub.ts';
import { type JsonOption, oneLine, report } from '../output.ts';

const POLL_MS = 500;
const RESTART_WAIT_MS = 20_000;

/** A run outlives a restart of the hub, as when the app takes over, and so does the wait for it. */
async function pollRun(token: string) {
  for (const deadline = Date.now() + RESTART_WAIT_MS; ; await delay(POLL_MS)) {
    try {
      const session = (await callHub(state, {})).sessions.find((each) => each.token === token);
      return { session, ...(await callHub(showRun, { token })) };
    } catch (error) {
      if (!(error instanceof ApiError) || error.status !== 503 || Date.now() > deadline) throw error;
    }
  }
}

/** Prints a run's activity until it needs the person. It fails unless the run is done. */
export async function followRun(token: string, options: JsonOption): Promise<void> {
  for (let seen = 0; ; await delay(POLL_MS)) {
    const { session, run, activity } = await pollRun(token);
    for (const { seq, kind, text } of activity.filter((each) => each.seq > seen)) {
      if (!options.json) console.log(`${kind === 'text' ? '' : `  [${kind}] `}${oneLine(text)}`);
      seen = seq;
    }
    const attention = session?.attention ?? null;
    const outcome = attention?.kind ?? (session?.paused || !session?.connectionHeld ? 'stopped' : undefined);
    const isIdle = !run || run.state === 'resting' || (run.state === 'waiting' && outcome !== 'done');
    if (!outcome || !isIdle) continue;

    const reason = attention && attention.cause !== 'agent' ? `: ${oneLine(attention.reason)}` : '.';
    const work = run?.lease?.worktree ?? (run?.checkout && `the branch ${run.checkout.branch}`);
    const kept = run?.kept ? `\n${oneLine(RUN_WORDS.en.keptFiles(run.kept))}` : '';
    const next = outcome === 'done' ? '' : `\nGo on with: pchat reply ${token} TEXT`;
    report(
      options,
      { run, outcome, attention },
      `${outcome}${reason}${work ? `\nThe work is in ${work}` : ''}${kept}${next}`,
    );
    if (outcome !== 'done') process.exitCode = 1;
    return;
  }
}
