// What the person can send.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { storedRows } from '../retention/fixture/reading.ts';
import { labelsOf } from './phone.ts';
import { newChat, pairedHome, report, saidTo } from './support.ts';
import { Telegram } from './telegram.ts';

const HOUR_MS = 3_600_000;

test('a bare message goes to the only chat, and with several it asks which', async () => {
  const { home, phone } = await pairedHome(Telegram);
  await phone.answerTo(phone.say('Anyone?'), 'No chat is open');
  const shop = await newChat(home, 'Shop');
  await phone.answerTo(phone.say('For the only one'), 'Queued');
  await phone.answerTo(phone.say('', { attach: 'voice' }), 'Voice notes cannot be taken');
  await phone.answerTo(phone.say('Read this', { attach: 'file' }), 'Only text and pictures');

  const blog = await newChat(home, 'Blog');
  const [sent, dropped] = [phone.say('For the blog'), phone.say('For nobody')];
  const which = await phone.answerTo(sent, 'Which chat');
  expect(labelsOf(which).sort()).toEqual(['Blog', 'Discard', 'Shop']);
  phone.press(await phone.answerTo(dropped, 'Which chat'), 'Discard');
  await home.restartHub();
  for (const label of ['Blog', 'Shop']) phone.press(which, label);
  const receipt = await phone.answerTo(sent, 'Queued');
  expect([await saidTo(home, shop), await saidTo(home, blog)]).toEqual([
    ['For the only one'],
    ['For the blog'],
  ]);

  await phone.answerTo(phone.say('/status'));
  await home.post('/api/session/end', { token: blog });
  await phone.answerTo(phone.say('Too late', { replyTo: receipt }), 'Not sent. This chat has ended.');
  await home.post('/api/session/delete', { tokens: [blog] });
  await home.killHub();
  expect(JSON.stringify(await storedRows(home))).not.toContain(blog);
});

test('a message answers only a question that the person has seen', async () => {
  const { home, phone } = await pairedHome(Telegram, { afterMs: HOUR_MS });
  const token = await newChat(home, 'Shop');
  await report(home, token, 'question', 'Delete it all?');
  await phone.answerTo(phone.say('Yes'), 'waits until you have answered');
  await phone.until('Delete it all?');
  expect((await report(home, token, 'question', 'Delete it all?')).text).toMatch(/^\[RENEWAL\]/);
  await phone.answerTo(phone.say('No'));
  expect((await home.post('/api/wait/poll', { token, renewalOnly: true })).text).toMatch(
    /^\[USER_MESSAGE\][\s\S]*No$/,
  );
});

test('a message or a command that waited hours is confirmed first', async () => {
  const { home, phone } = await pairedHome(Telegram);
  const token = await newChat(home, 'Shop');
  const replyTo = await phone.answerTo(phone.say('Fresh'), 'Queued');
  const [deploy, pause] = ['Deploy now', '/pause'].map((text) =>
    phone.say(text, { replyTo, ageMs: 5 * HOUR_MS }),
  );
  const asked = await phone.answerTo(deploy, 'This was sent 5h ago');
  phone.press(await phone.answerTo(pause, 'Do you still want it?'), 'Discard');
  await phone.answerTo(pause, 'Discarded');
  expect([await saidTo(home, token), (await home.session(token)).paused]).toEqual([['Fresh'], false]);
  phone.press(asked, 'Yes');
  await phone.answerTo(deploy, 'Queued');
  expect(await saidTo(home, token)).toEqual(['Fresh', 'Deploy now']);
});

test('commands work in both languages, on one chat or on all', async () => {
  const { home, phone } = await pairedHome(Telegram);
  const workspace = home.makeFolder('shop');
  const agent = await home.connect();
  const [shop, blog] = [await agent.select('Cart', { workspace }), await newChat(home, 'Blog')];
  const paused = async () => [(await home.session(shop)).paused, (await home.session(blog)).paused];

  phone.press(await phone.answerTo(phone.say('/status'), 'Working: Cart · shop'), 'Cart');
  const replyTo = await phone.until('Reply to this message to write to it');
  await phone.answerTo(phone.say('／暂停', { replyTo }), 'Paused');
  expect(await paused()).toEqual([true, false]);
  await phone.answerTo(phone.say('!Resume', { replyTo }), 'Resumed');

  const pause = phone.say('/pause');
  phone.press(await phone.answerTo(pause, 'Which chat'), 'All chats');
  await phone.answerTo(pause, 'All is paused');
  expect(await paused()).toEqual([true, true]);
  await phone.answerTo(phone.say('/恢复全部'), 'All is resumed');
  await phone.answerTo(phone.say('/interrupt', { replyTo }), 'works on until it reports');
  expect(await paused()).toEqual([true, false]);

  await expect.poll(async () => (await home.get('/api/changes', { token: shop })).points.length).toBe(1);
  writeFileSync(join(workspace, 'cart.js'), 'one\ntwo\n');
  await home.post('/api/settings', { language: 'zh' });
  await home.killHub();
  await home.startHub({ PCHAT_LANG: '' });
  expect((await phone.answerTo(phone.say('/改动', { replyTo }))).text).toContain(
    '改动了 1 个文件 · +2 −0\n\ncart.js +2 −0',
  );
  expect(await saidTo(home, shop)).toEqual([]);
});
