// Real CLIs, as `pchat install` leaves them, sit for longer than an hour's time limit would let them.
// Left out, because the hub ends them on purpose: a request whose hook hides the client's own prompt (30 minutes:
// Codex with no app-server, Claude Code's background subagents), and a headless run's (15 minutes).
// Gemini CLI's requests are not held at all.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { installedAgent } from '../real/rig/installed.ts';
import { testWith } from '../real/rig/needs.ts';
import { personAtHub, playing, report, untilWoken } from '../real/rig/night.ts';
import { AGENTS } from '../real/rig/profiles.ts';
import { TERMINALS } from './terminals.ts';

const MINUTES = Number(process.env.PCHAT_LONG_MINUTES ?? 75);
if (!(MINUTES > 0)) throw new Error('PCHAT_LONG_MINUTES must be a number of minutes, such as 1.');
/** For what a client asks by itself as a turn starts or ends, such as a name for the chat. */
const SETTLE_MS = 10_000;
const REPLY = 'Sorry to keep you.';
const COMMAND = `node -e "fs.mkdirSync('allowed')"`;

const NEEDS_APPROVAL = {
  claude: { builtIn: 'Bash', args: { command: COMMAND } },
  codex: {
    builtIn: 'exec_command',
    args: { cmd: COMMAND, sandbox_permissions: 'require_escalated', justification: 'May I?' },
  },
  opencode: { builtIn: 'bash', args: { command: COMMAND, description: 'Make a folder' } },
};

/** For each place to sit: the agent's steps, which give whether it got its answer, and the person's. */
const HOLDS = {
  wait: {
    clients: AGENTS,
    *steps({ token }) {
      return (yield report(token, 'Ready.')).toolResult.includes(REPLY);
    },
    sitting: { pendingWait: true },
    answer: (person, token) => person.replies(token, REPLY),
  },
  request: {
    clients: Object.keys(NEEDS_APPROVAL),
    *steps({ client, project }) {
      yield NEEDS_APPROVAL[client];
      return existsSync(join(project, 'allowed'));
    },
    sitting: { attention: { kind: 'request' } },
    answer: (person) => person.answers('mkdirSync', { decision: 'allow' }),
  },
  waker: {
    clients: AGENTS,
    *steps({ token }) {
      yield* untilWoken({ say: 'That is all.' });
      return (yield report(token, 'Awake.')).toolResult.includes(REPLY);
    },
    sitting: { offReason: 'turn-ended', waking: 'wakes' },
    answer: (person, token) => person.replies(token, REPLY),
  },
};

/** Brings a client into a hold, with a hub of its own. */
async function enter(client, hold) {
  let token: string;
  const { script } = playing(function* (joined) {
    token = joined;
    const isAnswered = yield* hold.steps({ token, client, project: agent.project });
    yield report(token, isAnswered ? 'Answered.' : 'Let go with no answer.');
  });
  const { home, agent } = await installedAgent(client, script);
  await TERMINALS[client](agent);
  const session = () => home.session(token);
  await expect.poll(session).toMatchObject(hold.sitting);
  return { agent, session, answer: () => hold.answer(personAtHub(home), token) };
}

async function sit(name, hold, { agent, session, answer }) {
  await sleep(SETTLE_MS);
  const before = agent.modelCalls.length;
  say(name, `sits for ${MINUTES} minutes`);
  await sleep(MINUTES * 60_000);
  const calls = agent.modelCalls.slice(before);
  say(name, `${calls.length} model calls in ${MINUTES} minutes`);
  for (const { heard } of calls) say(name, `the model was asked: ${heard.slice(0, 300)}`);

  expect(await session()).toMatchObject(hold.sitting);
  await answer();
  await expect.poll(session).toMatchObject({ summary: 'Answered.' });
  say(name, 'got its answer');
  expect(calls.length).toBe(0);
}

function say(name: string, text: string): void {
  console.log(`${new Date().toTimeString().slice(0, 8)} ${name}: ${text}`);
}

// One test, since the rig ties what it starts to the current test, which concurrent tests do not have.
testWith(
  [...AGENTS, 'tmux'],
  `each CLI gets its answer after ${MINUTES} minutes, with no model call`,
  async () => {
    const failures = {};
    const sittings = [];
    for (const [place, hold] of Object.entries(HOLDS)) {
      for (const client of hold.clients) {
        const name = `${client} ${place}`;
        const fail = (error) => {
          say(name, `FAILED: ${error.message}`);
          failures[name] = error;
        };
        // One after another: starting is what takes the CPU.
        const chat = await enter(client, hold).catch(fail);
        if (chat) sittings.push(sit(name, hold, chat).catch(fail));
      }
    }
    await Promise.all(sittings);
    const failed = Object.keys(failures).join(', ');
    if (failed) throw new AggregateError(Object.values(failures), `Failed: ${failed}`);
  },
);
