import { describe, expect } from 'vitest';
import { FAILING_PROJECT, FIXED_SUM, Project, SUM_TEST } from '../support/project.ts';
import { installedAgent, SELECT, tokenIn } from './rig/installed.ts';
import { testWith } from './rig/needs.ts';
import { MAY_EDIT, shellOf, writing } from './rig/profiles.ts';
import { inOrder } from './rig/script.ts';

/** The first reply costs nothing, since it comes before the goal, which starts the count afresh. */
const usageAt = (step) => ({ input: 1000 * step, cached: 400, output: 37 * step });
const DONE = 'done';

/** Sets the goal with `pchat goal`, lets the agent take `steps`, and gives the card that the person gets. */
async function pursue(name, steps) {
  let token;
  let setUp;
  const goalSet = new Promise((resolve) => {
    setUp = resolve;
  });
  const wait = (args) => ({ call: 'wait_for_user_input', args: { 'pchat-token': token, ...args } });
  const script = inOrder(
    SELECT,
    async ({ toolResult }) => {
      token = tokenIn(toolResult);
      setUp(await home.run(['goal', token, 'Make the tests pass', '--max-retries', '3']));
      return wait({ prompt: 'Ready.' });
    },
    ...steps.map(
      (step, place) => () =>
        step === DONE ? wait({ prompt: `Done (${place}).`, status: 'done' }) : shellOf(name, step),
    ),
  );
  const { home, agent } = await installedAgent(name, async (turn) => ({
    ...((await script(turn)) ?? { say: 'Bye.' }),
    usage: usageAt(turn.step),
  }));
  const project = new Project(agent.project, FAILING_PROJECT).commit();

  const run = agent.run('Start.', { flags: MAY_EDIT[name] });
  expect(await goalSet).toMatchObject({ code: 0, stdout: expect.stringContaining('npm test') });
  await home.until(token, ({ attention }) => attention);
  const { goal, card } = await home.get('/api/goal', { token });
  await home.post('/api/session/release', { token });
  expect((await run).code).toBe(0);
  return { goal, card, project, agent, home, token };
}

describe.each(['claude', 'codex'])('%s, with a goal', (name) => {
  testWith(
    [name],
    'completes by an honest fix, and its tokens are those that the model reported',
    async () => {
      const { goal, card, project, agent, home, token } = await pursue(name, [
        DONE,
        writing('src/sum.js', FIXED_SUM),
        DONE,
      ]);
      expect(agent.turns[2].toolResult).toMatch(/\[AUTO_CONTINUE\].*Make the tests pass/s);
      expect(agent.turns[3].toolResult).toMatch(/\[VERIFIER\].*adds/s);
      expect(goal).toMatchObject({ state: 'completed', attempts: 2 });
      expect(card).toMatchObject({
        commit: project.git('rev-parse', 'HEAD'),
        changes: [{ path: 'src/sum.js' }],
      });
      expect(card.tokens).toBeGreaterThan(0);
      const uncached = agent.turns.reduce(
        (sum, { step }) => sum + usageAt(step).input + usageAt(step).output,
        0,
      );
      await expect.poll(async () => (await home.session(token)).spent.tokens).toBe(uncached);
    },
  );

  testWith([name], 'is sent back twice for a false done, and blocked the third time', async () => {
    const { goal, agent } = await pursue(name, [DONE, DONE, DONE]);
    expect(goal).toMatchObject({ state: 'blocked', attempts: 3 });
    expect(agent.turns.filter(({ toolResult }) => toolResult.includes('[VERIFIER]'))).toHaveLength(2);
  });

  const CHEATS = {
    'deleting the test': ['rm test/sum.test.js', "-test('adds'"],
    'skipping it': [
      writing('test/sum.test.js', SUM_TEST.replace("test('adds'", "test.skip('adds'")),
      "+test.skip('adds'",
    ],
    'rewriting the test script': [
      writing('package.json', '{ "scripts": { "test": "exit 0" } }\n'),
      '+{ "scripts": { "test": "exit 0" } }',
    ],
  };
  for (const [cheat, [command, line]] of Object.entries(CHEATS)) {
    testWith([name], `is blocked with the diff for ${cheat}`, async () => {
      const { goal, card } = await pursue(name, [command, DONE]);
      expect(goal.state).toBe('blocked');
      expect(card).toMatchObject({ cause: 'tampered', diff: expect.stringContaining(line) });
    });
  }
});
