import { chromium } from '@playwright/test';
import { expect, onTestFinished } from 'vitest';
import { panelOf } from '../panel/panel.ts';
import { runningHome } from '../support/fixtures.ts';
import { scriptedAgent } from './rig/agent.ts';
import { tokenIn } from './rig/installed.ts';
import { testWith } from './rig/needs.ts';

const ROUNDS = 20;

/** Plays a model that follows the loop: it asks, works for twenty rounds, says done, and stops when told. */
function modelOf(name, tokens) {
  let rounds = 0;
  return ({ step, toolResult }) => {
    if (step === 0) return { call: 'select_conversation', args: { cursorTitle: name } };
    if (toolResult.includes('[ENDED]')) return { say: 'Goodbye.' };
    tokens[name] ??= tokenIn(toolResult);
    if (toolResult.includes('[AUTO_CONTINUE]')) rounds += 1;
    const report =
      step === 1
        ? { prompt: 'What shall I build?', status: 'question' }
        : {
            prompt: `Turn ${step}.`,
            nextStep: `part ${rounds + 1}`,
            status: rounds < ROUNDS ? 'progress' : 'done',
          };
    return { call: 'wait_for_user_input', args: { 'pchat-token': tokens[name], ...report } };
  };
}

testWith(['claude', 'codex'], 'Claude Code and Codex run the loop side by side, from the panel', async () => {
  const settings = { sessionAutoContinue: true, continueMode: 'turbo', autoContinueDelayMs: 0 };
  const home = await runningHome({ settings });
  const tokens = {};
  const agents = {};
  for (const name of ['claude', 'codex']) {
    agents[name] = await scriptedAgent(name, modelOf(name, tokens), { home: home.root });
  }
  expect(await home.run(['install', 'claude', 'codex'])).toMatchObject({ code: 0 });
  // Without the hooks, so that it is the tools alone that carry the loop.
  const runs = [
    agents.claude.run('Start a persistent chat.', { flags: ['--settings', '{"disableAllHooks":true}'] }),
    agents.codex.run('Start a persistent chat.'),
  ];

  const browser = await chromium.launch({ executablePath: process.env.PCHAT_BROWSER });
  onTestFinished(() => browser.close());
  const panel = panelOf(await browser.newPage(), home.address);
  panel.page.setDefaultTimeout(120_000);
  await panel.page.goto(home.link);
  const type = async (name, text) => {
    await panel.row(name).click();
    await panel.title.filter({ hasText: name }).waitFor();
    await panel.send(text);
  };
  const untilEach = (badge) =>
    Promise.all(
      Object.values(tokens).map((token) =>
        home.until(token, (each) => each.badge === badge && each.pendingWait),
      ),
    );

  await expect.poll(() => Object.keys(tokens), { timeout: 120_000 }).toHaveLength(2);
  await untilEach('question');
  // The panel opened on its Connect page, as there was no session yet.
  await panel.page.goto(`${home.link}&session=${tokens.claude}`);
  for (const name of Object.keys(agents)) await type(name, `给 ${name} 的任务 <b>"1"</b>`);
  await untilEach('done');

  await home.restartHub();
  await untilEach('done');
  for (const name of Object.keys(agents)) await type(name, `After the crash, for ${name}`);
  await expect
    .poll(() => Object.values(agents).map(({ turns }) => turns.length))
    .toEqual([ROUNDS + 4, ROUNDS + 4]);
  await untilEach('done');
  for (const name of Object.keys(agents)) await type(name, '「结束持久对话」');
  expect(await Promise.all(runs)).toMatchObject([{ code: 0 }, { code: 0 }]);

  for (const [name, agent] of Object.entries(agents)) {
    const received = agent.turns.slice(1).map(({ toolResult }) => toolResult);
    expect(agent.wasOffered('wait_for_user_input')).toBe(true);
    expect(received).toEqual([
      expect.stringContaining(`[SESSION] ${tokens[name]}`),
      expect.stringMatching(
        new RegExp(
          `\\[USER_MESSAGE\\] id=\\S+\\n.*\\n.*What shall I build\\?"\\n\\n给 ${name} 的任务 <b>"1"</b>`,
        ),
      ),
      ...Array.from({ length: ROUNDS }, (_, done) =>
        expect.stringMatching(new RegExp(`\\[AUTO_CONTINUE\\].*▶ part ${done + 1}\\b`, 's')),
      ),
      expect.stringMatching(new RegExp(`\\[USER_MESSAGE\\] id=\\S+\\n.*\\n\\nAfter the crash, for ${name}`)),
      expect.stringContaining('[ENDED]'),
    ]);
    expect(await home.session(tokens[name])).toMatchObject({
      status: 'ended',
      client: name,
      totalRounds: ROUNDS,
    });
  }
});
