// What arrives on a two-way channel.
import { expect, test } from 'vitest';
import { withClock } from '../retention/fixture/packing.ts';
import { bodyOf } from '../support/agent.ts';
import { killAndWait } from '../support/home.ts';
import { service } from '../triggers/support.ts';
import { labelsOf } from './phone.ts';
import { askingChat, newChat, pairedHome, report, saidTo } from './support.ts';
import { Telegram } from './telegram.ts';

test('requests can be denied, answered question by question, or settled elsewhere, and a long one not allowed', async () => {
  const { home, phone } = await pairedHome(Telegram);
  const alerts = await service();
  await home.post('/api/alerts', { service: 'ntfy', url: alerts.url, kinds: ['question'], afterMs: 0 });
  const { ask, token } = await askingChat(home);

  const tooLong = ask({ detail: `echo ${'x'.repeat(4000)}; rm -rf .`, always: 'Bash(echo:*)' });
  const cut = await phone.until('echo xxx', 'Cut short', 'cannot be allowed from here');
  expect(labelsOf(cut)).toEqual(['Deny']);
  await expect
    .poll(() => alerts.requests.map(({ url, body }) => [url, body]))
    .toEqual([['/?title=Request%3A+Shop', 'The agent asks for permission.']]);
  phone.press(cut, 'Deny');
  expect(await tooLong).toMatchObject({ decision: 'deny' });

  const refused = ask({ detail: 'rm -r build' });
  phone.say('Use make clean', {
    replyTo: await phone.until('rm -r build', 'A reply to this message denies'),
  });
  expect(await refused).toEqual({ decision: 'deny', text: 'Use make clean' });
  expect((await phone.until('rm -r build', 'Deny sent · Use make clean')).buttons).toEqual([]);

  const options = (...labels) => labels.map((label) => ({ label }));
  const questions = [
    { question: 'Which colour?', options: options('Red', 'Blue') },
    { question: 'Which sizes?', options: options('Small', 'Medium', 'Large'), multiple: true },
    { question: 'Which name?', options: options('Ada') },
  ];
  const answered = ask({ kind: 'question', tool: 'AskUserQuestion', questions });
  const colour = await phone.until('1/3', 'Which colour?');
  // The second tap must not land on the next question.
  for (const label of ['Blue', 'Red']) phone.press(colour, label);
  const sizes = await phone.until('2/3', 'Which sizes?');
  for (const label of ['Send', 'Large', 'Medium', 'Small', 'Medium', 'Send']) phone.press(sizes, label);
  phone.say('Grace', { replyTo: await phone.until('3/3') });
  expect((await answered).answers).toEqual([['Blue'], ['Small', 'Large'], ['Grace']]);
  await phone.when(() => phone.toasts.includes('Choose at least one first.'));

  const elsewhere = ask({ detail: 'git push' });
  const push = await phone.until('git push');
  const [{ id }] = (await home.get('/api/requests')).requests;
  await home.post('/api/requests/answer', { id, decision: 'deny' });
  phone.press(push, 'Allow');
  expect(await elsewhere).toMatchObject({ decision: 'deny' });
  expect((await phone.until('git push', 'Settled elsewhere')).buttons).toEqual([]);

  void ask({ detail: 'make deploy', canAnswer: false });
  const inClient = await phone.until('make deploy', 'only in its client');
  expect(inClient.buttons).toEqual([]);
  await phone.answerTo(phone.say('Later', { replyTo: inClient }), 'Queued');
  expect(await saidTo(home, token)).toEqual(['Later']);
});

test('done and blocked come with Resume, OFF with Wake, and ten that finish together as one message', async () => {
  const { home, phone } = await pairedHome(Telegram);
  const agent = await home.connect();
  const token = await agent.select('Checkout', { workspace: home.makeFolder('shop') });
  await home.post('/api/goal', { token, text: 'Make it pass', verify: ['echo fine'] });
  const done = agent.wait(token, { status: 'done', prompt: 'All passes' });
  phone.press(await phone.until('Done: Checkout · shop', 'echo fine: passed', 'Rounds:'), 'Resume');
  expect((await done).text).toMatch(/^\[AUTO_CONTINUE\]/);

  void agent.wait(token, { status: 'blocked', prompt: 'No credentials' });
  phone.press(await phone.until('Blocked: Checkout', 'No credentials'), 'Resume');
  await home.until(token, ({ attention }) => attention === null);

  void agent.wait(token, { status: 'blocked', prompt: 'No network' });
  phone.say('/resume', { replyTo: await phone.until('No network') });
  await phone.until('No network', 'Settled here');

  await killAndWait(agent.child);
  phone.press(await phone.until('OFF: Checkout', 'Wake switches it to Turbo'), 'Wake');
  await home.until(token, ({ continueAsked }) => continueAsked);

  const tokens = await Promise.all(Array.from({ length: 10 }, (_, at) => newChat(home, `Job ${at}`)));
  await Promise.all(tokens.map((each) => report(home, each, 'done', 'Finished')));
  const together = await phone.until('10 chats need you');
  expect(phone.messages.filter(({ text }) => text.includes('Job '))).toEqual([together]);
  // A button names its place alone, so nothing that the service gets is made from a token.
  expect(together.buttons.map(({ data }) => data.replace(/^\w+ /, ''))).toEqual(
    tokens.map((_, at) => `open ${at} 0`),
  );
  phone.press(together, 'Job 7');
  expect(labelsOf(await phone.until('Done: Job 7', 'Finished'))).toEqual(['Resume']);
});

test("an agent's text is masked, stays text, and is cut with a note", async () => {
  const { home, phone } = await pairedHome(Telegram);
  const { agent, token } = await askingChat(home, '<b>@admin</b>');
  const long = `Use the one with ${'a very long name, '.repeat(4)}or /pause`;
  const prompt = `*@everyone* /pause ${token} ${phone.token} ${home.address.key} ghp_${'a'.repeat(30)} ${'😀'.repeat(2000)}`;
  const waiting = agent.wait(token, { prompt, options: [long, '/pause', 'half of \ud83d'] });
  const question = await phone.until('Cut short', `1. ${long}`);
  expect(question.text).toContain(
    'Question: <b>@admin</b>\n\n*@everyone* /pause ct_… [redacted] [redacted] [redacted] 😀',
  );
  const { body } = phone.calls.findLast(({ method }) => method === 'sendMessage');
  const asCode = body.entities
    .filter(({ type }) => type === 'code')
    .map(({ offset, length }) => body.text.substr(offset, length));
  expect([body.parse_mode, asCode]).toEqual([
    undefined,
    expect.arrayContaining(['@admin', '@everyone', '/pause']),
  ]);
  phone.press(question, '/pause');
  expect(bodyOf(await waiting)).toBe('/pause');
});

test('a need waits for its time, for the panel to be left, and for the quiet hours to end', async () => {
  const { home, phone, id } = await pairedHome(Telegram, { afterMs: 600_000 });
  const isSent = async (text: string) => {
    await phone.answerTo(phone.say('/help'));
    return phone.messages.some((each) => each.text.includes(text));
  };
  await report(home, await newChat(home, 'One'), 'question', 'Too soon?');
  expect(await isSent('Too soon?')).toBe(false);
  await home.post('/api/presence');
  await home.post('/api/channels/config', { id, afterMs: 0 });
  expect(await isSent('Too soon?')).toBe(false);

  const hour = (ahead: number) => `${(new Date().getUTCHours() + ahead) % 24}:00`;
  await home.post('/api/channels/config', {
    id,
    quiet: { from: hour(23), to: hour(2), except: ['request'] },
  });
  await home.killHub();
  await home.startHub({ TZ: 'UTC' });
  void (await askingChat(home)).ask({ detail: 'ls' });
  await phone.until('Request: Shop');
  expect(await isSent('Too soon?')).toBe(false);
  await home.killHub();
  await home.startHub(withClock('now() + 3 * 3_600_000'));
  await phone.until('Too soon?');
});
