// What is particular to the services that push their events down a socket.
import { describe, expect, test } from 'vitest';
import { runningHome } from '../support/fixtures.ts';
import { addTrigger, outcomes } from '../triggers/support.ts';
import { Feishu } from './feishu.ts';
import { labelsOf } from './phone.ts';
import { SLACK_GROUP, Slack } from './slack.ts';
import { askingChat, newChat, pairedHome, problemOf, report, runningPhone, saidTo } from './support.ts';

const MARKUP = '<!channel> <@U1> <at id=all></at> @here *bold* [link](https://example.com) &amp;';

/** Every value of this key, at any depth. */
function valuesOf(json: string, key: string): Set<string> {
  const found = new Set<string>();
  JSON.parse(json, (name, value) => {
    if (name === key) found.add(value);
    return value;
  });
  return found;
}

describe.each([
  ['slack', Slack, { secret: 'token', named: /Slack refuses the app-level token.*revoked/ }],
  ['feishu', Feishu, { secret: 'appSecret', named: /refuses the App ID or the App Secret.*reset/ }],
])('%s', (_, Service, { secret, named }) => {
  test('a press that finds no hub leaves its buttons live, and a message is fetched later', async () => {
    const { home, phone } = await pairedHome(Service);
    const [shop, blog] = [await newChat(home, 'Shop'), await newChat(home, 'Blog')];
    await report(home, shop, 'question', 'Drop the table?', { options: ['Yes', 'No'] });
    await report(home, blog, 'question', 'Which title?');
    const [question, other] = [await phone.until('Drop the table?'), await phone.until('Which title?')];
    const early = phone.say('Take your time', { replyTo: other });
    await phone.answerTo(early);

    await home.killHub();
    await phone.when(() => phone.connections === 0);
    phone.pressesAgain = false;
    phone.press(question, 'Yes');
    phone.say('See README.md & <b> at https://example.com/a', { replyTo: other });
    const bare = phone.say('And this');
    phone.giveUp();
    await home.startHub();

    await phone.answerTo(bare, 'Which chat');
    expect(await saidTo(home, blog)).toEqual([
      'Take your time',
      'See README.md & <b> at https://example.com/a',
    ]);
    expect(await saidTo(home, shop)).toEqual([]);
    const live = await phone.until('Drop the table?');
    expect(labelsOf(live)).toEqual(['Yes', 'No']);
    phone.press(live, 'No');
    await phone.until('You answered: No');
    phone.press(live, 'Yes');
    expect(await phone.when(() => phone.toasts[0])).toContain('settled already');

    // A reply to one's own message goes where that went.
    phone.press(await phone.answerTo(bare, 'Which chat'), 'Shop');
    await phone.answerTo(bare, 'Queued');
    phone.say('And more', { replyTo: bare });
    await expect.poll(() => saidTo(home, shop)).toEqual(['No', 'And this', 'And more']);
  });

  test('markup stays text, the longest message fits, a 429 is waited out, and a revoked secret is named', async () => {
    const { home, phone } = await pairedHome(Service);
    const { token, ask } = await askingChat(home, MARKUP);
    phone.rateLimit = 1;
    void ask({ detail: MARKUP });
    const request = await phone.until(`Request: ${MARKUP}`, `\n${MARKUP}`);
    expect(phone.tooEarly).toBe(0);
    const { blocks, content, text } = phone.raw.at(-1);
    if (blocks) {
      expect(text).not.toMatch(/[<>]/);
      expect([...valuesOf(blocks, 'type')].join()).not.toMatch(/mrkdwn|markdown|broadcast|user|link/);
    } else expect(valuesOf(content, 'tag')).toEqual(new Set(['plain_text', 'div', 'hr', 'button']));

    const options = Array.from({ length: 40 }, (_, at) => ({ label: `${at}${'"\\长'.repeat(60)}` }));
    void ask({ kind: 'question', questions: [{ question: '"\\'.repeat(1500), options }] });
    expect((await phone.until('Cut short')).buttons).toHaveLength(25);
    for (const [attach, why] of [
      ['voice', 'Voice notes'],
      ['file', 'Only text and pictures'],
    ])
      await phone.answerTo(phone.say('', { replyTo: request, attach }), why);
    expect(await saidTo(home, token)).toEqual([]);

    const secrets = [phone.fields.appToken, phone.fields[secret]].filter(Boolean);
    phone.revoke();
    await expect.poll(() => problemOf(home), { timeout: 10_000 }).toMatch(named);
    for (const each of secrets) expect(await problemOf(home)).not.toContain(each);
  });

  test('a wrong secret is refused at once', async () => {
    const [home, phone] = [await runningHome(), await runningPhone(Service)];
    const body = { ...phone.fields, [secret]: `${phone.fields[secret]}x` };
    expect((await home.request('POST', '/api/channels', { body })).body.error.code).toBe('secrets_refused');
  });
});

test('a Slack channel and the triggers of its app get their own events, whichever connection brings them', async () => {
  const { home, phone } = await pairedHome(Slack);
  const [token, events] = [await newChat(home, 'Shop'), await newChat(home, 'Events')];
  const { apiUrl } = phone.fields;
  const triggers = [];
  for (const [at, appToken] of phone.appTokens.entries()) {
    const source = { type: 'slack', channel: SLACK_GROUP, token: appToken, apiUrl };
    triggers.push(await addTrigger(home, { token: events }, source));
    await phone.when(() => phone.connections === at + 1);
  }
  await report(home, token, 'question', 'Ship it?', { options: ['Yes', 'No'] });
  phone.press(await phone.until('Ship it?'), 'Yes');
  phone.say('The build is red', { inGroup: true });
  await phone.until('You answered: Yes');
  await phone.acknowledged();
  for (const id of triggers) expect(await outcomes(home, id)).toEqual(['queued']);
  expect(phone.connections).toBe(2);
});

test('a Feishu access token that has lapsed is renewed', async () => {
  const { phone } = await pairedHome(Feishu);
  phone.accessToken = 't-second';
  expect((await phone.answerTo(phone.say('/help'))).text).toContain('/status');
});
