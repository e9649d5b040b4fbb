import { expect } from 'vitest';
import { bodyOf } from '../support/agent.ts';
import { installedAgent, SELECT, tokenIn } from './rig/installed.ts';
import { testWith } from './rig/needs.ts';

const TEXTS = Array.from({ length: 20 }, (_, place) => `Message ${place}`);

testWith(
  ['opencode'],
  'OpenCode cancels every call that it has read, and is sent nothing twice',
  async () => {
    let token;
    const { home, agent } = await installedAgent('opencode', ({ step, toolResult }) => {
      if (step === 0) return SELECT;
      if (step > TEXTS.length) return { say: 'Goodbye.' };
      token ??= tokenIn(toolResult);
      return { call: 'wait_for_user_input', args: { 'pchat-token': token, prompt: `Turn ${step}.` } };
    });
    const run = agent.run('Start a persistent chat.');
    await expect.poll(() => token, { timeout: 120_000 }).toBeDefined();
    for (const text of TEXTS) await home.reply(token, text);
    expect(await run).toMatchObject({ code: 0 });
    expect(agent.turns.slice(2).map(({ toolResult }) => bodyOf({ text: toolResult }))).toEqual(TEXTS);
  },
);
