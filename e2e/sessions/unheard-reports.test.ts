import { once } from 'node:events';
import { cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { bodyOf } from '../support/agent.ts';
import { runningHome, runningSession } from '../support/fixtures.ts';
import { killAndWait } from '../support/home.ts';

const textsOf = async (home, token) =>
  (await home.messages(token)).filter(({ source }) => source !== 'system').map(({ text }) => text);
const keptIn = (folder) =>
  readdirSync(join(folder, 'unheard-reports')).filter((name) => name.endsWith('.json'));

describe('a report that finds no hub', () => {
  test('after pchat stop is there when the hub is back, though its client has left', async () => {
    const { home, agent, token } = await runningSession();
    await home.reply(token, 'Fix it.');
    await agent.wait(token, 'Ready.');
    await home.run(['stop']);
    const last = await agent.wait(token, { prompt: 'Fixed it.', status: 'done' });
    expect(last.text).toMatch(/^\[RELEASED\].*queue are kept\.$/);
    await killAndWait(agent.child);

    await home.startHub();
    expect(await textsOf(home, token)).toEqual(['Ready.', 'Fix it.', 'Fixed it.']);
    expect(await home.session(token)).toMatchObject({ dialogueState: 'OFF', attention: { kind: 'done' } });
    expect(keptIn(home.folder)).toEqual([]);
  });

  test('is kept in order and once, whether its call is cancelled, killed or made again', async () => {
    const { home, agent, token } = await runningSession();
    await home.killHub();
    const first = agent.wait(token, 'Cancelled.');
    await expect.poll(() => keptIn(home.folder)).toHaveLength(1);
    first.cancel();
    agent.call('ask_user_question', { token, question: 'May I push?' });
    await expect.poll(() => keptIn(home.folder)).toHaveLength(2);
    await killAndWait(agent.child);

    await home.startHub();
    expect((await home.session(token)).attention).toMatchObject({ kind: 'question' });
    const again = (await home.connect()).call('ask_user_question', { token, question: 'May I push?' });
    await home.until(token, ({ pendingWait }) => pendingWait);
    await home.reply(token, 'No.');
    expect(bodyOf(await again)).toBe('No.');
    expect(await textsOf(home, token)).toEqual(['Cancelled.', 'May I push?', 'No.']);
  });

  test('is kept once, though a kill has left its file behind an older one', async () => {
    const { home, agent, token } = await runningSession();
    const [folder, copy] = [join(home.folder, 'unheard-reports'), home.makeFolder('copy')];
    await home.killHub();
    for (const [place, report] of ['First.', 'Second.'].entries()) {
      agent.wait(token, report);
      await expect.poll(() => keptIn(home.folder)).toHaveLength(place + 1);
    }
    await killAndWait(agent.child);
    cpSync(folder, copy, { recursive: true });
    rmSync(join(folder, keptIn(home.folder).sort()[0]));
    await home.startHub();
    (await home.connect()).wait(token, 'Third.');
    await home.untilWaiting(token);

    cpSync(copy, folder, { recursive: true });
    await home.restartHub();
    expect(await textsOf(home, token)).toEqual(['Second.', 'Third.', 'First.']);
  });

  test('on another machine goes with the next server there, and changes nothing once overtaken', async () => {
    const home = await runningHome();
    const [folder, { url, key }] = [home.makeFolder('remote'), home.address];
    const connect = () => home.connect({ env: { PCHAT_HOME: folder, PCHAT_URL: url, PCHAT_KEY: key } });
    const remote = await connect();
    const token = await remote.select();
    await home.killHub();
    remote.wait(token, { prompt: 'May I push?', status: 'question' });
    await expect.poll(() => keptIn(folder)).toHaveLength(1);
    remote.child.stdin.end();
    await once(remote.child, 'exit');

    await home.startHub({ PCHAT_PORT: new URL(url).port });
    (await home.connect()).wait(token, 'Went on here.');
    await home.untilWaiting(token);
    await connect();
    await expect.poll(() => keptIn(folder), { timeout: 10_000 }).toEqual([]);
    expect(await textsOf(home, token)).toEqual(['Went on here.', 'May I push?']);
    expect(await home.session(token)).toMatchObject({ attention: null, pendingWait: true });
  });

  test('and cannot be saved either is left to the agent to give in the chat', async () => {
    const { home, agent, token } = await runningSession();
    await home.run(['stop']);
    writeFileSync(join(home.folder, 'unheard-reports'), 'Not a folder.');
    expect((await agent.wait(token, 'Fixed it.')).text).toMatch(/^\[RELEASED\].*give it in the chat/);
  });
});

describe('a report over the limit', () => {
  test.each([2, 9, 12, 60])('of %i MB is refused by name, and the server goes on', async (megabytes) => {
    const { home, agent, token } = await runningSession();
    const refused = await agent.wait(token, 'x'.repeat(megabytes * 1e6));
    expect(refused).toMatchObject({
      isError: true,
      text: expect.stringMatching(/^\[TEXT_TOO_LARGE\].*1 MiB/),
    });
    await home.reply(token, 'Still there?');
    expect(bodyOf(await agent.wait(token, 'Shorter.'))).toBe('Still there?');
  });

  test('is refused under its own id, when that comes last and the report quotes another', async () => {
    const { agent, token } = await runningSession();
    const prompt = `${'长'.repeat(4e6)},"id":1}`;
    const params = { name: 'wait_for_user_input', arguments: { token, prompt, id: 2 } };
    agent.child.stdin.write(
      `${JSON.stringify({ method: 'tools/call', params, jsonrpc: '2.0', id: 'big' })}\r\n`,
    );
    await expect
      .poll(() => agent.ignored, { timeout: 10_000 })
      .toMatchObject([{ id: 'big', result: { isError: true } }]);
  });
});
