import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { withClock } from '../retention/fixture/packing.ts';
import { runningHome } from '../support/fixtures.ts';
import { service } from '../triggers/support.ts';
import { PERSON, STRANGER } from './phone.ts';
import { newChat, pairedHome, problemOf, report, runningPhone, saidTo } from './support.ts';
import { Telegram } from './telegram.ts';

const isPaired = async (home) => (await home.get('/api/channels')).channels[0].paired;

test('the command gives the steps, a code and a QR code, and the bot’s token is kept like any secret', async () => {
  const [home, phone] = await Promise.all([runningHome(), runningPhone(Telegram)]);
  const printed = [];
  const run = async (line: string, token = phone.token) => {
    printed.push(await home.run(['channel', ...line.split(' ')], { env: { BOT: token } }));
    return printed.at(-1);
  };
  const add = `add telegram --api-url ${phone.url}`;
  const [bare, wrong] = await Promise.all([run(add), run(`${add} --token-env BOT`, '1:wrong')]);
  expect(bare).toMatchObject({ code: 2, stderr: expect.stringContaining('@BotFather') });
  expect(wrong).toMatchObject({ code: 2, stderr: expect.stringContaining('wrong, or has been revoked') });

  const { stdout } = await run(`${add} --token-env BOT --quiet 23:00-7:00 --except request`);
  expect(stdout).toMatch(/pass through Telegram[\s\S]*█/);
  const [, id, code] = /(ch_\w+)[\s\S]*t\.me\/pchat_test_bot\?start=(\w+)/.exec(stdout);
  expect((await home.request('POST', '/api/channels/test', { body: { id } })).status).toBe(409);
  expect((await home.request('POST', '/api/channels', { body: phone.fields })).status).toBe(409);
  phone.say(`/start ${code}`);
  await phone.until('Paired');
  const backup = join(home.root, 'backup.tar.gz');
  const [, list] = await Promise.all([run(`test ${id}`), run('list'), home.run(['backup', backup])]);
  await phone.until('This is a test');
  expect(printed.map((each) => each.stdout).join()).toContain('quiet 23:00-7:00 except request');
  expect(list.code).toBe(0);

  const holdsToken = (name) =>
    statSync(join(home.folder, name)).isFile() &&
    readFileSync(join(home.folder, name), 'utf8').includes(phone.token);
  const holders = () => readdirSync(home.folder, { recursive: true }).filter(holdsToken);
  expect(holders()).toEqual([join('secrets', 'alerts', `${id}.json`)]);
  expect(statSync(join(home.folder, holders()[0] as string)).mode & 0o077).toBe(0);
  expect(JSON.stringify([printed, await home.get('/api/channels')])).not.toContain(phone.token);
  expect(gunzipSync(readFileSync(backup)).includes(phone.token)).toBe(false);

  await run(`remove ${id}`);
  expect(holders()).toEqual([]);
  await expect.poll(() => phone.isPolled).toBe(false);
});

test('a code pairs one person, once, in a direct chat, within ten minutes and five guesses', async () => {
  const [home, phone] = await Promise.all([runningHome(), runningPhone(Telegram)]);
  const token = await newChat(home, 'Shop');
  const { id, pairingCode: late } = await home.post('/api/channels', phone.fields);
  await home.killHub();
  await home.startHub(withClock('now() + 601_000'));
  phone.say(late);
  await phone.acknowledged();
  expect(await isPaired(home)).toBe(false);

  const { pairingCode } = await home.post('/api/channels/pair', { id });
  for (let guess = 0; guess < 5; guess++) phone.say(`AAAAAAA${guess}`, { from: STRANGER });
  phone.say(pairingCode, { from: STRANGER });
  phone.say(pairingCode, { inGroup: true });
  await phone.acknowledged();
  expect([await isPaired(home), phone.messages]).toEqual([false, []]);

  phone.say(` *${pairingCode.toLowerCase()}* `);
  phone.say(pairingCode, { from: '3003' });
  phone.say('Hello', { from: '3003' });
  phone.say(pairingCode);
  await phone.answerTo(phone.say('/help'));
  expect(phone.messages.map(({ chat }) => chat)).toEqual([PERSON, PERSON]);
  expect(await saidTo(home, token)).toEqual([]);
});

test('a restored backup does not bring back a person who has been unpaired since', async () => {
  const { home, phone, id } = await pairedHome(Telegram);
  const backup = join(home.root, 'backup.tar.gz');
  const restore = async () => {
    await home.killHub();
    expect((await home.run(['restore', backup, '--force'])).code).toBe(0);
    await home.startHub();
  };
  await home.run(['backup', backup]);
  await restore();
  await phone.answerTo(phone.say('/help'));

  await home.post('/api/channels/pair', { id });
  await restore();
  expect(await isPaired(home)).toBe(false);
});

test('a second poller and a revoked token are named in the list and by the doctor', async () => {
  const { home, phone } = await pairedHome(Telegram);
  await phone.when(() => phone.isPolled);
  const rival = fetch(`${phone.url}/bot${phone.token}/getUpdates`, { method: 'POST', body: '{"timeout":9}' });
  await expect.poll(() => problemOf(home)).toContain('Another program');
  await rival;
  await phone.answerTo(phone.say('/help'));
  expect(await problemOf(home)).toBeNull();

  const revoked = phone.token;
  phone.token = '123456789:another';
  phone.dropConnections();
  await expect.poll(() => problemOf(home)).toContain('revoked');
  const { stdout } = await home.run(['doctor', '--json']);
  expect(JSON.parse(stdout).checks).toContainEqual(
    expect.objectContaining({ result: 'fail', detail: expect.stringContaining('revoked') }),
  );
  expect(stdout).not.toContain(revoked);
});

test('a service that is out of reach, or quotes the token, is named without it', async () => {
  const home = await runningHome();
  const token = '42:a-token-that-must-not-show';
  const echo = await service(({ url }) => ({
    status: 403,
    body: { ok: false, error_code: 403, description: url },
  }));
  const { id, problem } = await home.post('/api/channels', { service: 'telegram', token, apiUrl: echo.url });
  expect(problem).toBe('Telegram answered 403: /bot[redacted]/getMe');
  echo.server.close().closeAllConnections();
  await expect.poll(() => problemOf(home)).toContain('could not be reached: ECONNREFUSED');
  await home.post('/api/channels/remove', { id });
  expect((await home.get('/api/channels')).channels).toEqual([]);
});

test('a 429 is waited out, a lost answer is owned up to, and lower ids after a quiet week are taken', async () => {
  const { home, phone } = await pairedHome(Telegram);
  const token = await newChat(home, 'Shop');
  phone.faults.sendMessage = [1, 'drop'];
  await report(home, token, 'question', 'Ship it?', { options: ['Yes'] });
  const first = await phone.until('Ship it?');
  const second = await phone.until('Ship it?', 'You may have had this message already');
  expect([phone.tooEarly, first.id === second.id]).toEqual([0, false]);
  for (const copy of [first, second]) phone.press(copy, 'Yes');
  await phone.until('You answered: Yes');

  await phone.when(() => phone.isPolled && phone.unacknowledged === 0);
  phone.endPoll();
  await phone.when(() => phone.isPolled);
  phone.restartIds();
  await phone.answerTo(phone.say('Still there?'), 'Queued');
  expect(await saidTo(home, token)).toEqual(['Yes', 'Still there?']);
});

test('a message that a kill interrupted goes out after it, and one that was sent does not', async () => {
  const { home, phone } = await pairedHome(Telegram);
  await report(home, await newChat(home, 'Sent'), 'question', 'First?');
  await phone.until('First?');
  await phone.answerTo(phone.say('/help'));
  phone.faults.sendMessage = ['hang'];
  await report(home, await newChat(home, 'Cut off'), 'question', 'Second?');
  await phone.when(() => phone.faults.sendMessage.length === 0);
  await home.restartHub();
  await phone.until('Second?');
  await phone.answerTo(phone.say('/help'));
  expect(phone.messages.filter(({ text }) => text.startsWith('Question'))).toHaveLength(2);
});
