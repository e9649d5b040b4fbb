// What every two-way service has to do, through its real library.
import { describe, expect, test } from 'vitest';
import { seeded } from '../../core/random.testing.ts';
import { bodyOf } from '../support/agent.ts';
import { png } from '../support/images.ts';
import { labelsOf, STRANGER } from './phone.ts';
import { askingChat, newChat, PHONES, pairedHome, report, saidTo } from './support.ts';

describe.each(PHONES)('%s', (_, Service) => {
  test('a question, a request and a photo make the round trip', async () => {
    const { home, phone } = await pairedHome(Service);
    const { agent, token, ask } = await askingChat(home);

    const waiting = agent.wait(token, { prompt: 'Which database?', options: ['SQLite', 'Postgres'] });
    const question = await phone.until('Question: Shop', 'Which database?');
    expect(labelsOf(question)).toEqual(['SQLite', 'Postgres']);
    phone.press(question, 'Postgres');
    expect(bodyOf(await waiting)).toBe('Postgres');
    expect((await phone.until('Which database?', 'You answered: Postgres')).buttons).toEqual([]);

    const asking = agent.wait(token, { prompt: 'Which port?', options: ['80'] });
    phone.say('8080', { replyTo: await phone.until('Which port?') });
    expect(bodyOf(await asking)).toBe('8080');
    expect((await phone.until('Which port?', 'You answered: 8080')).buttons).toEqual([]);

    const decided = ask({ detail: 'npm publish', always: 'Bash(npm publish:*)' });
    const request = await phone.until('Request: Shop', 'npm publish', 'Bash(npm publish:*)');
    expect(labelsOf(request)).toEqual(['Allow', 'Always', 'Deny']);
    phone.press(request, 'Always');
    expect(await decided).toEqual({ decision: 'always' });
    await phone.until('npm publish', 'Allowed');

    const photo = png(40, 30);
    const sent = phone.say('It looks like this', { replyTo: question, photo });
    await phone.answerTo(sent, 'Queued');
    const result = await agent.wait(token, 'Published');
    expect(result.text).toMatch(/^\[USER_MESSAGE\][\s\S]*It looks like this$/);
    expect(result.content[1]).toMatchObject({ type: 'image', data: photo.toString('base64') });
    void agent.wait(token, 'I see it');
    await phone.answerTo(sent, 'Delivered');
    expect(JSON.stringify(phone.messages)).not.toContain(token);
  });

  test("a stranger's message, a forwarded button and a stale press change nothing", async () => {
    const { home, phone } = await pairedHome(Service);
    const token = await newChat(home, 'Shop');
    await report(home, token, 'question', 'Drop the table?', { options: ['Yes', 'No'] });
    const first = await phone.until('Drop the table?');
    const shown = phone.messages.length;

    phone.say('Yes', { from: STRANGER, replyTo: first });
    phone.say('/status', { from: STRANGER });
    phone.say('Yes', { inGroup: true });
    phone.press(first, 'Yes', { from: STRANGER, forwarded: true });
    phone.press(first, 'Yes', { forwarded: true });
    await phone.acknowledged();
    await phone.answerTo(phone.say('/help'));
    expect(await saidTo(home, token)).toEqual([]);
    expect(phone.messages).toHaveLength(shown + 1);

    await home.reply(token, 'No');
    expect((await phone.until('Drop the table?', 'Settled elsewhere')).buttons).toEqual([]);
    await report(home, token, 'progress', 'Listening');
    await report(home, token, 'question', 'Drop the database?', { options: ['Yes', 'No'] });
    await phone.until('Drop the database?');
    phone.press(first, 'Yes');
    await phone.acknowledged();
    await phone.answerTo(phone.say('/help'));
    expect(await saidTo(home, token)).toEqual(['No']);
    expect((await home.session(token)).attention.reason).toBe('Drop the database?');
  });

  test('of 1,000 messages and presses under kills, repeats and dropped connections, each reaches its chat once', {
    timeout: 120_000,
  }, async () => {
    const [ROUNDS, CHATS, MESSAGES_A_PRESS] = [5, 40, 4];
    const { below } = seeded(1);
    const { home, phone } = await pairedHome(Service);
    const expected = new Map<string, string[]>();

    for (let round = 0; round < ROUNDS; round++) {
      const chats = await Promise.all(
        Array.from({ length: CHATS }, async (_, index) => {
          const name = `<${round}.${index}>`;
          const token = await newChat(home, name);
          expected.set(token, []);
          await report(home, token, 'question', 'Which?', { options: [`A ${name}`, `B ${name}`] });
          return { name, token, question: await phone.until(name, 'Which?') };
        }),
      );
      // A press comes before its chat's messages, one of which would answer the question otherwise.
      for (const [index, { name, token, question }] of chats.entries()) {
        const label = `${'AB'[below(2)]} ${name}`;
        for (let taps = 1 + below(2); taps > 0; taps--) phone.press(question, label);
        expected.get(token).push(label);
        for (let count = 0; count < MESSAGES_A_PRESS; count++) {
          const to = chats[below(index + 1)];
          phone.say(`message ${count} after ${name}`, { replyTo: to.question });
          expected.get(to.token).push(`message ${count} after ${name}`);
        }
        if (below(3) === 0) phone.repeat(1 + below(8));
        if (below(20) === 0) phone.dropConnections();
        if (below(2) === 0) await home.get('/api/health');
      }
      const left = below(phone.unacknowledged + 1);
      await phone.when(() => phone.unacknowledged <= left);
      await home.restartHub();
      phone.repeat(1 + below(50));
    }

    // Messages are acted on in order, so all before this one have been.
    await phone.answerTo(phone.say('/help'));
    expect([...expected.values()].flat()).toHaveLength(1000);
    for (const [token, texts] of expected) expect(await saidTo(home, token)).toEqual(texts);
  });
});
