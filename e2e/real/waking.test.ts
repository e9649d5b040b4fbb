import { execFileSync } from 'node:child_process';
import { expect } from 'vitest';
import { installedAgent, skipFirstStart } from './rig/installed.ts';
import { testWith } from './rig/needs.ts';
import { PATIENCE, playing, report, untilWoken } from './rig/night.ts';
import { openTerminal } from './rig/terminal.ts';

/** The first end of a turn and each of its three call-backs. It gives what the model hears next. */
function* endTurn() {
  for (let calls = 0; calls < 3; calls++) yield { say: 'That is all.' };
  return yield { say: 'That is all.' };
}

function wakersOf(clientPid: number): number[] {
  const rows = execFileSync('ps', ['-eo', 'pid=,ppid=,args='], { encoding: 'utf8' }).trim().split('\n');
  const processes = rows.map((row) => /(\d+) +(\d+) (.*)/.exec(row).slice(1));
  const under = (parent) =>
    processes.filter(([, ppid]) => ppid === parent).flatMap((child) => [child, ...under(child[0])]);
  return under(String(clientPid))
    .filter(([, , args]) => /pchat\.cjs hook \w+ --wake$/.test(args))
    .map(([pid]) => Number(pid));
}

function isRunning(pid: number): boolean {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).includes('Z');
  } catch {
    return false;
  }
}

async function expectNoWakerAfterKill(clientPid: number): Promise<void> {
  await expect.poll(() => wakersOf(clientPid), PATIENCE).toHaveLength(1);
  const [waker] = wakersOf(clientPid);
  const parent = Number(execFileSync('ps', ['-o', 'ppid=', '-p', String(waker)]));
  // Where a shell stands between the two, it is the client that dies, and not that shell.
  const isShell = /^(ba|da|z)?sh$/m.test(String(execFileSync('ps', ['-o', 'comm=', '-p', String(parent)])));
  process.kill(isShell ? clientPid : parent, 'SIGKILL');
  await expect.poll(() => isRunning(waker), PATIENCE).toBe(false);
}

const reaches = (home, token) => (state) =>
  expect.poll(() => home.session(token), PATIENCE).toMatchObject(state);

testWith(
  ['claude', 'tmux'],
  'Claude Code is woken after its turn, an error, a limit, an Esc and /clear, and leaves no waker',
  async () => {
    let resetsAt: number;
    const night = playing(function* (token) {
      yield report(token, 'Ready.');
      expect((yield* endTurn()).heard).toContain('Automatic wake-up');
      expect((yield report(token, 'Awake.')).toolResult).toContain('Second task');

      yield* untilWoken({ fail: 400 });
      expect((yield report(token, '')).toolResult).toMatch(/^\[(AUTO_CONTINUE|USER_MESSAGE)\]/);
      resetsAt = Math.ceil(Date.now() / 1000) + 4;
      const limit = { status: 'rejected', reset: String(resetsAt), 'representative-claim': 'five_hour' };
      const headers = Object.entries(limit).map(([name, is]) => [`anthropic-ratelimit-unified-${name}`, is]);
      yield* untilWoken({ fail: 429, headers: Object.fromEntries(headers) });
      expect(Date.now()).toBeGreaterThan(resetsAt * 1000);
      yield report(token, '');

      yield report(token, 'Past the limit.');
      expect((yield report(token, 'Back.')).toolResult).toContain('After Esc');
      expect((yield report(token, 'To be cleared.')).heard).toContain('select_conversation');
      yield { call: 'select_conversation', args: { 'pchat-token': token, cursorTitle: 'Cleared' } };
      yield report(token, 'Carried over.');
    });
    // The first delay outlasts the reading of the reset time, as the default does.
    const { home, agent } = await installedAgent('claude', night.script, { retryDelayMs: 2000 });
    await skipFirstStart(agent);
    // Only a subscription is told when its limit resets.
    const { ANTHROPIC_API_KEY, ...env } = agent.env;
    const terminal = await openTerminal(['claude', '--permission-mode', 'default', 'Start.'], {
      cwd: agent.project,
      env: { ...env, CLAUDE_CODE_OAUTH_TOKEN: ANTHROPIC_API_KEY },
    });
    const token = await night.token;
    const until = reaches(home, token);
    await home.reply(token, 'First task');
    await until({ offReason: 'turn-ended', waking: 'wakes' });

    await home.restartHub();
    await home.reply(token, 'Second task');
    await until({ failure: { kind: 'limit', resetsAt: expect.any(Number) } });
    expect((await home.session(token)).resumesAt).toBe(resetsAt * 1000 + 2000);
    await until({ summary: 'Past the limit.', pendingWait: true, spent: { rounds: 2 } });

    await terminal.press('Escape');
    await until({ paused: true, offReason: 'stopped', waking: 'wakes' });
    await home.reply(token, 'After Esc');
    await until({ summary: 'To be cleared.', pendingWait: true });

    await terminal.press('Escape');
    await until({ offReason: 'stopped' });
    await terminal.submit('/clear');
    await until({ waking: 'cleared' });
    await home.post('/api/session/carry-over', { token });
    await until({ summary: 'Carried over.', pendingWait: true, conflict: null });

    const messages = await home.messages(token);
    const fromPerson = messages.filter(({ source }) => source === 'user').map(({ text }) => text);
    expect(fromPerson).toEqual(['First task', 'Second task', 'After Esc']);
    expect(messages.map(({ text }) => text)).toContainEqual(
      expect.stringMatching(/ended in an error: .*400/),
    );
    await expectNoWakerAfterKill(terminal.pid);
  },
);

testWith(
  ['gemini', 'tmux'],
  'Gemini CLI is woken after its turn and after an error, and Esc gives the chat back',
  async () => {
    const night = playing(function* (token) {
      yield report(token, 'Ready.');
      expect((yield* endTurn()).heard).toContain('Automatic wake-up');
      expect((yield report(token, 'Awake.')).toolResult).toContain('Second task');
      expect((yield { fail: 400 }).heard).toContain('Automatic wake-up');
      yield report(token, '');
      expect((yield* endTurn()).heard).toContain('Typed by hand');
      yield* endTurn();
    });
    const { home, agent } = await installedAgent('gemini', night.script, { retryDelayMs: 200 });
    const terminal = await openTerminal(['gemini', '-i', 'Start.'], { cwd: agent.project, env: agent.env });
    const token = await night.token;
    const until = reaches(home, token);
    await home.reply(token, 'First task');
    await until({ offReason: 'turn-ended', waking: 'wakes' });

    await home.reply(token, 'Second task');
    await until({ offReason: 'turn-ended', waking: 'wakes', spent: { rounds: 1 } });
    const texts = (await home.messages(token)).map(({ text }) => text);
    expect(texts).toContainEqual(expect.stringMatching(/ended in an error: .*made this request fail/));

    await terminal.press('Escape');
    await until({ paused: true, offReason: 'stopped', waking: 'cannot' });
    await terminal.submit('Typed by hand');
    await until({ paused: false, offReason: 'turn-ended', waking: 'wakes' });
    await expectNoWakerAfterKill(terminal.pid);
  },
);
