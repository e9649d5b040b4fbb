import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { runningPhone } from '../channels/support.ts';
import { Telegram } from '../channels/telegram.ts';
import { git } from '../triggers/git.ts';
import { installedAgent, skipFirstStart } from './rig/installed.ts';
import { testWith } from './rig/needs.ts';
import { type Night, PATIENCE, personAtHub, playing, report, requestNotes, untilWoken } from './rig/night.ts';
import { openTerminal } from './rig/terminal.ts';

const LIMIT_SECONDS = 4;
const bash = (command) => ({ builtIn: 'Bash', args: { command } });
const QUESTION = {
  question: 'Which greeting?',
  header: 'Greeting',
  multiSelect: false,
  options: ['Hello', 'Hi'].map((label) => ({ label, description: `Say ${label}` })),
};

/** The terminal UI, signed in as a subscriber, since only such a limit has a reset time. */
async function claudeTerminal(night: (token: string, project: string) => Night) {
  const played = playing((token) => night(token, agent.project));
  // Like the default, the first delay outlasts the reading of a reset time from the transcript.
  const { home, agent } = await installedAgent('claude', played.script, { retryDelayMs: 2000 });
  // It saves a rule at the root of the repository, which could otherwise be a folder above the scratch home.
  git(agent.project, 'init');
  await skipFirstStart(agent);
  const { ANTHROPIC_API_KEY: dummy, ...env } = agent.env;
  const options = { cwd: agent.project, env: { ...env, CLAUDE_CODE_OAUTH_TOKEN: dummy } };
  // With no flag it starts in auto mode, whose checks are made by a server that the scripted model is not.
  const terminal = await openTerminal(['claude', '--permission-mode', 'default', 'Start.'], options);
  return { home, agent, terminal, token: await played.token };
}

testWith(
  ['claude', 'tmux'],
  'a night on Claude Code ends with its goal verified, and the person only on Telegram',
  async () => {
    const heard = {};
    let resetsAt;
    let resumedAt;
    const { home, agent, token } = await claudeTerminal(function* (token, project) {
      yield report(token, 'Ready.');
      yield bash('node -e "fs.mkdirSync(\'out\')"');
      heard.denial = (yield bash('node -e "fs.rmdirSync(\'out\')"')).toolResult;
      heard.answer = (yield { builtIn: 'AskUserQuestion', args: { questions: [QUESTION] } }).toolResult;

      const [file_path] = /\/\S+\/plans\/\S+\.md/.exec((yield { builtIn: 'EnterPlanMode' }).heard);
      yield { builtIn: 'Write', args: { file_path, content: '# Greet\n\nWrite the greeting to a file.' } };
      heard.plan = (yield { builtIn: 'ExitPlanMode' }).toolResult;

      // It is called back three times, and then its turn is over.
      yield* untilWoken({ say: 'I will stop here.' });
      heard.reply = (yield report(token, 'Woken.')).toolResult;

      yield* untilWoken({ fail: 529, error: { type: 'overloaded_error', message: 'Overloaded' } });
      yield bash('ls');

      resetsAt = Math.ceil(Date.now() / 1000) + LIMIT_SECONDS;
      const limit = { status: 'rejected', reset: String(resetsAt), 'representative-claim': 'five_hour' };
      const headers = Object.entries(limit).map(([name, value]) => [
        `anthropic-ratelimit-unified-${name}`,
        value,
      ]);
      yield* untilWoken({ fail: 429, headers: Object.fromEntries(headers) });
      resumedAt = Date.now();

      const content = /"Which greeting\?"="(.*?)"/.exec(heard.answer)[1];
      yield { builtIn: 'Write', args: { file_path: join(project, 'out', 'greeting.txt'), content } };
      yield report(token, 'The greeting is written.', 'done');
    });
    const phone = await runningPhone(Telegram);
    const sees = (...texts) => vi.waitUntil(() => phone.latest(...texts), PATIENCE);
    await phone.pairWith(home);
    await home.post('/api/goal', { token, text: 'Greet', verify: ['grep -q "Good night" out/greeting.txt'] });

    phone.press(await sees('mkdirSync'), 'Allow');
    phone.press(await sees('rmdirSync'), 'Deny');
    phone.say('Good night', { replyTo: await sees(QUESTION.question) });
    phone.press(await sees('Write the greeting to a file.'), 'Allow');
    const reply = phone.say('You are not done.', { replyTo: await sees('OFF: ') });

    const open = await sees('+Good night');
    await home.killHub();
    phone.press(open, 'Allow');
    await home.startHub();

    await sees('Done: ', 'grep -q');
    await phone.answerTo(reply, 'Delivered');
    await expect
      .poll(async () => (await home.get('/api/goal', { token })).goal.state, PATIENCE)
      .toBe('completed');
    expect(readFileSync(join(agent.project, 'out', 'greeting.txt'), 'utf8')).toBe('Good night');
    expect(heard).toMatchObject({
      denial: expect.stringMatching(/denied/i),
      plan: expect.stringContaining('approved'),
      reply: expect.stringMatching(/^\[USER_MESSAGE\].*You are not done\./s),
    });
    expect(resumedAt).toBeGreaterThanOrEqual(resetsAt * 1000);
    const outcomes = (await requestNotes(home, token)).map((note) => note.split(' · ')[0]);
    expect(outcomes).toEqual(['Allowed', 'Deny sent', 'Answered', 'Allowed', 'Allowed']);
    const history = (await home.messages(token, { limit: 200 })).map(({ text }) => text).join('\n');
    expect(history).toMatch(/Overloaded.*hit your .*limit/s);
  },
);

testWith(['claude', 'tmux'], 'an answer in Claude Code’s own prompt wins over the hub’s', async () => {
  const untilSeen =
    "node -e \"fs.writeFileSync('begun', ''); setInterval(() => fs.existsSync('seen') && process.exit(), 50)\"";
  let denial;
  const { home, agent, terminal, token } = await claudeTerminal(function* () {
    yield bash(untilSeen);
    yield bash('node first.js');
    yield bash('node first.js');
    denial = (yield bash('node second.js')).toolResult;
    yield bash('node -e "\'last\'"');
  });

  const person = personAtHub(home);
  await terminal.shows('Do you want to proceed?');
  await person.sees('setInterval');
  await terminal.pressUntil('Enter', 'esc to interrupt');
  await expect.poll(() => existsSync(join(agent.project, 'begun')), PATIENCE).toBe(true);
  await person.answers('setInterval', { decision: 'deny' });
  writeFileSync(join(agent.project, 'seen'), '');

  const { always } = await person.sees('node first.js');
  await person.answers('node first.js', { decision: 'always' });
  await person.answers('second', { decision: 'deny', text: 'One is enough.' });
  const last = await person.sees('last');
  expect(denial).toContain('One is enough.');
  const { permissions } = JSON.parse(
    readFileSync(join(agent.project, '.claude/settings.local.json'), 'utf8'),
  );
  expect(permissions.allow).toEqual([always]);

  await terminal.shows(/'last'.*Do you want to proceed\?/s);
  await terminal.pressUntil('Escape', 'Interrupted');
  await expect.poll(() => requestNotes(home, token), PATIENCE).toHaveLength(5);
  const late = await home.request('POST', '/api/requests/answer', {
    body: { id: last.id, decision: 'allow' },
  });
  expect(late.status).toBe(409);
  expect(await requestNotes(home, token)).toEqual(
    [/^Deny sent/, /^It ran/, /^Allowed.*always/, /^Deny sent/, /in the client/].map((words) =>
      expect.stringMatching(words),
    ),
  );
});
