import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { FAILING_PROJECT, FIXED_SUM, Project } from '../support/project.ts';
import { openCodexTerminal } from './rig/codex.ts';
import { installedAgent } from './rig/installed.ts';
import { testWith } from './rig/needs.ts';
import { PATIENCE, personAtHub, playing, report, requestNotes } from './rig/night.ts';
import { writing } from './rig/profiles.ts';

const WAKE_UP = 'Automatic wake-up';
const OVERLOADED = { fail: 503, error: { code: 'server_is_overloaded' } };

const usageLimit = (resetsAt) => ({
  fail: 429,
  error: { type: 'usage_limit_reached', code: null, resets_at: resetsAt / 1000 },
  headers: {
    'x-codex-primary-used-percent': '100',
    'x-codex-primary-window-minutes': '300',
    'x-codex-primary-reset-at': `${resetsAt / 1000}`,
  },
});
const inSeconds = (seconds) => (Math.ceil(Date.now() / 1000) + seconds) * 1000;

const outsideSandbox = (cmd, more = {}) => ({
  builtIn: 'exec_command',
  args: { cmd, sandbox_permissions: 'require_escalated', justification: 'May I?', ...more },
});

/** Gives the same reply to each of Codex's own retries, or of our calls back, until the hub wakes the chat. */
function* untilWoken(reply) {
  while (!(yield reply).heard.includes(WAKE_UP));
}

/** Codex's terminal in a repository whose tests fail. */
async function openCodex(night, flags = []) {
  const { script, token } = playing(night);
  const { home, agent } = await installedAgent('codex', script, {
    retryDelayMs: 200,
    autoContinueDelayMs: 1000,
  });
  const project = new Project(agent.project, FAILING_PROJECT).commit();
  const folder = join(home.root, '.codex');
  const config = join(folder, 'config.toml');
  // By default the daemon keeps a chat for a minute after its terminal has quit.
  writeFileSync(config, `thread_unload_delay_secs = 1\n${readFileSync(config, 'utf8')}`);
  const terminal = await openCodexTerminal(agent, flags);
  const sessionIs = async (fields) =>
    expect.poll(async () => home.session(await token), PATIENCE).toMatchObject(fields);
  return { home, project, terminal, sessionIs, token, person: personAtHub(home), folder, turns: agent.turns };
}

testWith(
  ['codex', 'tmux'],
  'a night in Codex ends with its goal verified, and nobody at the terminal',
  async () => {
    let resetsAt;
    function* night(token) {
      const options = ['Node', 'Deno'].map((label) => ({ label, description: `Use ${label}` }));
      const questions = [{ id: 'runtime', header: 'Runtime', question: 'Which runtime?', options }];
      let turn = yield { builtIn: 'request_user_input', args: { questions } };
      expect(JSON.parse(turn.toolResult)).toEqual({ answers: { runtime: { answers: ['Node'] } } });

      yield { say: '<proposed_plan>\n# Delete the tests\n</proposed_plan>' };
      turn = yield report(token, 'Planned.');
      expect(turn.toolResult).toMatch(/\[USER_MESSAGE\].*Keep the tests/s);
      yield { say: '<proposed_plan>\n# Fix the sum\n</proposed_plan>' };
      turn = yield report(token, 'Planned again.');
      expect(turn.heard).toMatch(/Mode: Default.*Implement the plan\.$/s);

      yield outsideSandbox('touch first', { prefix_rule: ['touch'] });
      yield outsideSandbox('touch second');
      turn = yield outsideSandbox('rm -r test');
      expect(turn.heard).toMatch(/rejected by user.*The tests stay/s);
      const patch = '*** Begin Patch\n*** Add File: .agents/notes.md\n+Sums add.\n*** End Patch';
      yield { builtIn: 'exec_command', args: { cmd: `apply_patch <<'END'\n${patch}\nEND` } };

      yield {
        builtIn: 'request_user_input_async',
        args: { questions: [{ title: 'Tabs?', options: ['Yes', 'No'] }] },
      };
      turn = yield report(token, 'Asked.');
      expect(turn.toolResult).toMatch(/\[USER_MESSAGE\].*> Tabs\?\n\nNo$/s);

      yield* untilWoken({ say: 'That is all.' });
      yield report(token, 'Back after an early end.');
      yield* untilWoken(OVERLOADED);
      yield report(token, 'Back after an overload.');
      resetsAt = inSeconds(4);
      yield* untilWoken(usageLimit(resetsAt));
      expect(Date.now()).toBeGreaterThan(resetsAt);
      yield report(token, 'Back after a limit.');

      yield outsideSandbox(writing('src/sum.js', FIXED_SUM));
      yield report(token, 'Fixed.', 'done');
      yield outsideSandbox('mkdir typed');
      yield outsideSandbox('sleep 600');
      yield report(token, 'Woken after the interrupt.');
    }
    const { home, project, terminal, sessionIs, person, folder, turns, ...chat } = await openCodex(night);
    await terminal.shows('Ask Codex');
    await terminal.press('/plan');
    await terminal.shows('› /plan');
    await terminal.pressUntil('Enter', 'for Plan mode');
    await terminal.press('Start.');
    await terminal.shows('› Start.');
    // An Enter that comes right after other keys is taken as part of a paste.
    await expect.poll(() => turns.length > 0 || terminal.press('Enter'), { interval: 1000 }).toBe(true);
    const token = await chat.token;
    await home.post('/api/goal', { token, text: 'Make the tests pass', verify: ['node --test'] });

    await person.answers('Which runtime?', { decision: 'allow', answers: { 'Which runtime?': 'Node' } });
    await person.answers('Delete the tests', { decision: 'deny', text: 'Keep the tests' });
    await person.sees('Fix the sum');
    await home.untilWaiting(token);
    await person.answers('Fix the sum', { decision: 'allow' });

    const first = await person.sees('touch first');
    await terminal.shows('Would you like to run the following command?');
    await home.restartHub();
    expect((await home.get('/api/requests')).requests).toEqual([first]);
    await person.answers('touch first', { decision: 'always' });
    await person.answers('rm -r test', { decision: 'deny', text: 'The tests stay' });
    expect(readFileSync(join(folder, 'rules/default.rules'), 'utf8').trim()).toBe(first.always);
    await person.answers('+Sums add.', { decision: 'allow' });

    const limited = home.until(token, ({ failure }) => failure?.kind === 'limit');
    await person.answers('Tabs?', { decision: 'allow', answers: { 'Tabs?': 'No' } });
    await home.post('/api/session/config', { token, sessionAutoContinue: true });
    expect(await limited).toMatchObject({
      failure: { resetsAt, text: expect.stringMatching(/usage limit.*5 h: 100%/) },
      resumesAt: expect.any(Number),
      attention: null,
    });
    await person.answers('src/sum.js', { decision: 'allow' });
    await sessionIs({ attention: { kind: 'done' } });

    expect((await home.get('/api/goal', { token })).goal.state).toBe('completed');
    for (const name of ['first', 'second', 'test', '.agents/notes.md'])
      expect(existsSync(project.path(name))).toBe(true);
    const history = await home.messages(token, { limit: 200 });
    expect(history.filter(({ source }) => source === 'user').map(({ text }) => text)).toEqual([
      'Keep the tests',
      'Implement the plan.',
      '> Tabs?\n\nNo',
    ]);
    expect(history).toContainEqual(expect.objectContaining({ text: expect.stringContaining('at capacity') }));
    expect(history.map(({ text }) => text).join()).not.toContain('You stopped');
    expect(await requestNotes(home, token)).toHaveLength(8);

    // In the morning, the person is at the terminal again.
    await person.replies(token, 'One more thing');
    const typed = await person.sees('mkdir typed');
    await terminal.shows('$ mkdir typed');
    await terminal.pressUntil('y', 'sleep 600');
    await person.answers('sleep 600', { decision: 'allow' });
    const late = await home.request('POST', '/api/requests/answer', {
      body: { id: typed.id, decision: 'deny' },
    });
    expect(late.status).toBe(409);

    expect(await home.post('/api/session/interrupt', { token })).toMatchObject({ stops: 'now' });
    await sessionIs({ paused: true, offReason: 'stopped', waking: 'wakes' });
    await person.replies(token, 'Go on');
    await sessionIs({ paused: false, queued: 0 });
    await home.post('/api/session/pause', { token, paused: true });
    await sessionIs({ dialogueState: 'OFF' });
    await terminal.press('C-d');
    await sessionIs({ waking: 'closed' });
  },
);

testWith(
  ['codex', 'tmux'],
  'with no app-server, Codex asks by its hook and is woken by its queue',
  async () => {
    let resetsAt;
    function* night(token) {
      const turn = yield outsideSandbox('rm -r test');
      expect(turn.toolResult).toContain('The tests stay');
      yield outsideSandbox('touch denied');
      yield outsideSandbox('touch allowed');
      resetsAt = inSeconds(1);
      yield* untilWoken(usageLimit(resetsAt));
      yield report(token, 'Back.', 'done');
    }
    const { home, project, sessionIs, person, ...chat } = await openCodex(night, ['--no-daemon', 'Start.']);
    await person.answers('rm -r test', { decision: 'deny', text: 'The tests stay' });
    await person.answers('touch denied', { decision: 'deny' });
    await person.sees('touch allowed');
    await home.restartHub();
    await person.answers('touch allowed', { decision: 'allow' });

    await sessionIs({ attention: { kind: 'done' } });
    expect(['test', 'denied', 'allowed'].map((name) => existsSync(project.path(name)))).toEqual([
      true,
      false,
      true,
    ]);
    expect(await home.messages(await chat.token)).not.toContainEqual(
      expect.objectContaining({ source: 'user' }),
    );
  },
);
