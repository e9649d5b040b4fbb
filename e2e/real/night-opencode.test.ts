import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { AT_ONCE } from '../goals/goal.testing.ts';
import { FAILING_PROJECT, FIXED_SUM, Project } from '../support/project.ts';
import { installedAgent } from './rig/installed.ts';
import { testWith } from './rig/needs.ts';
import { type Night, PATIENCE, personAtHub, playing, report, requestNotes } from './rig/night.ts';
import { openTerminal } from './rig/terminal.ts';

const PLAN = '# Plan\n\nMake `sum` add.\n';
const QUESTIONS = [
  { question: 'Which style?', header: 'Style', options: [{ label: 'Arrow', description: 'Short' }] },
  {
    question: 'Which extras?',
    header: 'Extras',
    multiple: true,
    options: ['Docs', 'Types'].map((label) => ({ label, description: label })),
  },
];
/** OpenCode tries six times before it gives a turn up. */
const OWN_TRIES = 6;
const USAGE_LIMIT = { fail: 429, headers: { 'retry-after': '4' }, error: { message: 'Usage limit reached' } };

testWith(['opencode', 'tmux'], 'OpenCode gets through a night with nobody at its terminal', async () => {
  function* night(token: string): Night {
    const calledBack = yield { say: 'I forgot to wait.' };
    expect(calledBack.heard).toContain('call wait_for_user_input');
    // Our call-back must not have taken the chat out of Plan.
    expect(calledBack.tools).toContain('plan_exit');
    const [plan] = /\/\S+\/plans\/\S+\.md/.exec(JSON.stringify(calledBack.body));

    const answered = yield { builtIn: 'question', args: { questions: QUESTIONS } };
    expect(answered.toolResult).toContain('"Which style?"="Any", "Which extras?"="Docs, Types"');

    yield { builtIn: 'write', args: { filePath: plan, content: PLAN } };
    const refused = yield { builtIn: 'plan_exit' };
    expect(refused.heard).toContain('Say how you will test it');
    expect(refused.tools).toContain('plan_exit');
    yield { builtIn: 'write', args: { filePath: plan, content: `${PLAN}Then run the tests.\n` } };
    expect((yield { builtIn: 'plan_exit' }).heard).toContain('has been approved');

    const denied = yield { builtIn: 'read', args: { filePath: project.path('.env') } };
    expect(denied.toolResult).toContain('Leave the keys alone');
    const allowed = yield {
      builtIn: 'bash',
      args: { command: `cat ${outside}`, description: 'Read the hint' },
    };
    expect(allowed.toolResult).toContain('Use a plus.');

    for (let tries = 0; tries < OWN_TRIES; tries++) yield { fail: 529, headers: { 'retry-after-ms': '20' } };
    const woken = yield report(token, 'Back after an overload.');
    expect(woken.toolResult).toContain('[AUTO_CONTINUE]');

    const limited = yield USAGE_LIMIT;
    // OpenCode asks again by itself, and the hub adds nothing.
    expect(limited.heard).toBe(woken.heard);
    yield { builtIn: 'write', args: { filePath: project.path('src/sum.js'), content: FIXED_SUM } };
    yield report(token, 'It adds.', 'done');
  }

  const { script, token: joined } = playing(night);
  const { home, agent } = await installedAgent('opencode', script, { ...AT_ONCE, retryDelayMs: 200 });
  const files = { ...FAILING_PROJECT, '.env': 'KEY=1\n', '.gitignore': '.opencode\n.env\n' };
  const project = new Project(agent.project, files).commit();
  const outside = join(home.makeFolder('elsewhere'), 'hint.txt');
  writeFileSync(outside, 'Use a plus.');
  // Without the variable, OpenCode's Plan agent never asks to start.
  const env = { ...agent.env, PCHAT_AUTOSTART: '0', OPENCODE_EXPERIMENTAL_PLAN_MODE: '1' };
  await openTerminal(['opencode', '--agent', 'plan', '--prompt', 'Start.'], { cwd: agent.project, env });

  const token = await joined;
  expect(await home.run(['goal', token, 'Make the tests pass'])).toMatchObject({ code: 0 });

  const person = personAtHub(home);
  const answers = { 'Which style?': 'Any', 'Which extras?': ['Docs', 'Types'] };
  await person.answers('Which style?', { decision: 'allow', answers });
  expect(await person.sees('Make `sum` add')).toMatchObject({ kind: 'plan', detail: PLAN });
  await person.answers('Make `sum` add', { decision: 'deny', text: 'Say how you will test it' });
  await person.answers('Then run the tests', { decision: 'allow' });
  await person.answers('.env', { decision: 'deny', text: 'Leave the keys alone' });

  const { id } = await person.sees(`cat ${outside}`);
  await home.restartHub();
  expect(await person.sees(`cat ${outside}`)).toMatchObject({
    id,
    always: expect.stringContaining('elsewhere/*'),
  });
  const limit = home.until(token, ({ failure }) => failure?.kind === 'limit');
  await person.answers(`cat ${outside}`, { decision: 'allow' });

  const { resumesAt, failure, attention } = await limit;
  expect({ resumesAt, attention }).toEqual({ resumesAt: failure.resetsAt, attention: null });
  expect(resumesAt).toBeGreaterThan(0);

  const goal = async () => (await home.get('/api/goal', { token })).goal.state;
  await expect.poll(goal, PATIENCE).toBe('completed');
  expect(readFileSync(project.path('src/sum.js'), 'utf8')).toBe(FIXED_SUM);
  expect(await home.session(token)).toMatchObject({ pendingWait: true, attention: { kind: 'done' } });
  expect(await requestNotes(home, token)).toHaveLength(5);
  expect(await home.messages(token, { limit: 200 })).not.toContainEqual(
    expect.objectContaining({ source: 'user' }),
  );
});
