import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { bodyOf } from '../support/agent.ts';
import { installedAgent, SELECT, tokenIn } from './rig/installed.ts';
import { testWith } from './rig/needs.ts';

const TEXTS = Array.from({ length: 20 }, (_, place) => `Message ${place}`);

/** Puts `tee` in front of the installed server. Gives a function that reads what OpenCode has sent to it. */
function overhear(home) {
  const [file, copy] = [join(home.root, '.config/opencode/opencode.json'), join(home.root, 'sent.jsonl')];
  const config = JSON.parse(readFileSync(file, 'utf8'));
  config.mcp['persistent-chat'].command.unshift('sh', '-c', 'tee "$0" | "$@"', copy);
  writeFileSync(file, JSON.stringify(config));
  return () =>
    readFileSync(copy, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
}

testWith(
  ['opencode'],
  'OpenCode answers each ping before it cancels the call that it has read, and is sent nothing twice',
  async () => {
    let token;
    const { home, agent } = await installedAgent('opencode', ({ step, toolResult }) => {
      if (step === 0) return SELECT;
      if (step > TEXTS.length) return { say: 'Goodbye.' };
      token ??= tokenIn(toolResult);
      return { call: 'wait_for_user_input', args: { 'pchat-token': token, prompt: `Turn ${step}.` } };
    });
    const overheard = overhear(home);
    const run = agent.run('Start a persistent chat.');
    await expect.poll(() => token, { timeout: 120_000 }).toBeDefined();
    for (const text of TEXTS) await home.reply(token, text);
    expect(await run).toMatchObject({ code: 0 });
    expect(agent.turns.slice(2).map(({ toolResult }) => bodyOf({ text: toolResult }))).toEqual(TEXTS);

    // A client that answered no ping would be sent nothing twice either, and be unprotected.
    const sent = overheard();
    const answerTo = ({ id }) => sent.findIndex((each) => each.id === `ahead-of-${id}`);
    const cancelOf = ({ id }) => sent.findIndex(({ params }) => params?.requestId === id);
    const waits = sent.filter(({ params }) => params?.name === 'wait_for_user_input');
    expect(waits).toHaveLength(TEXTS.length);
    expect(answerTo(sent[0])).toBeGreaterThan(0);
    expect(answerTo(sent[0])).toBeLessThan(sent.indexOf(waits[0]));
    for (const wait of waits) {
      expect(answerTo(wait)).toBeGreaterThan(sent.indexOf(wait));
      expect(cancelOf(wait)).toBeGreaterThan(answerTo(wait));
    }
  },
);
