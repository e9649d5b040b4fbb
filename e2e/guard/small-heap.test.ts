// Input at and past its limits, with every program held to a heap of 256 MB.
import { once } from 'node:events';
import { truncateSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { json, text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { MIB } from '../../core/fuzz.testing.ts';
import { play, serveBrain } from '../brain/brain.ts';
import { Home } from '../support/home.ts';
import { ask, bearer } from './ask.ts';

const home = new Home({ NODE_OPTIONS: '--max-old-space-size=256' });
const FILLER = Buffer.alloc(MIB, 'A');
const filler = (mebibytes) => Array(mebibytes).fill(FILLER);
const times = (count, make) => Promise.all(Array.from({ length: count }, make));
let token;

beforeAll(async () => {
  await home.startHub();
  ({ token } = (await home.post('/api/session/create', { title: 'Large' })).session);
});
afterAll(() => home.dispose());

/** Sends the pieces in chunks, until there is an answer. Without `ends`, the answer must come before the end. */
async function send(pieces, { path = '/api/reply', headers = {}, ends = true } = {}) {
  const asked = request(home.address.url + path, { method: 'POST', headers }).on('error', () => {});
  Readable.from(pieces).pipe(asked, { end: ends });
  const [response] = await once(asked, 'response');
  const { error } = await json(response);
  asked.destroy();
  return `${response.statusCode} ${error?.message ?? ''}`.trim();
}

/** Ten images of 10 MiB, which is no whole number of base64's groups of three. */
function largest(start, end = ']}') {
  const image = ['{"mimeType":"image/png","data":"', ...filler(13), FILLER.subarray(0, 349_526), '=="}'];
  return [start, ...Array.from({ length: 10 }, (_, place) => (place ? [',', ...image] : image)).flat(), end];
}

test('a huge text is refused before it has all come, whoever sends it', async () => {
  const huge = (start, headers) => send([start, ...filler(16)], { headers, ends: false });
  expect(await huge('{"text":"')).toMatch(/^413.*1 MiB of text/);
  expect(await huge('{"token":"ct_00000000","text":"')).toMatch(/^404/);
  expect(await huge(`{"token":"${token}","text":"`)).toMatch(/^413.*1 MiB of text/);
  expect(await huge('{"text":"', bearer(home.address.key))).toMatch(/^413.*1 MiB of text/);
  const announced = { headers: { 'content-length': 130 * MIB }, ends: false };
  expect(await send(['{"token":"ct_00000000","text":"'], announced)).toMatch(/^404/);
});

test('the token may follow the images, as it does with sorted keys', async () => {
  const sorted = (last) => send(largest('{"images":[', `],"text":"a","token":"${last}"}`));
  expect(await Promise.all([sorted('ct_00000000'), sorted(token)])).toEqual([
    expect.stringMatching(/^404/),
    '200',
  ]);
}, 120_000);

test('the largest message is taken by token, also three at once', async () => {
  const start = `{"token":"${token}","text":"${'字'.repeat(MIB / 3)}","images":[`;
  expect(await times(3, () => send(largest(start)))).toEqual(['200', '200', '200']);
}, 120_000);

test('sixty bodies of 7 MiB at once are each answered', async () => {
  const answers = await times(60, () => send(['{"text":"字', ...filler(7), '"}'], { path: '/api/continue' }));
  expect(new Set(answers)).toEqual(new Set(['400 token is required.']));
}, 120_000);

test('strangers who stall hold up nobody who has a token', async () => {
  await times(8, async () => {
    const stalled = request(`${home.address.url}/api/reply`, { method: 'POST' }).on('error', () => {});
    onTestFinished(() => void stalled.destroy());
    await new Promise((written) => stalled.write(`{"text":"${'x'.repeat(100_000)}`, written));
  });
  expect(await send([`{"token":"${token}","text":"`, FILLER, '"}'])).toBe('200');
});

test('a body that is not UTF-8 is refused with the cause', async () => {
  const gbk = [`{"token":"${token}","text":"`, Buffer.from('cdcbbfee', 'hex'), '"}'];
  expect(await send(gbk)).toMatch(/^400.*encoding is not UTF-8/);
});

test('the brain refuses what would wait beyond its memory', async () => {
  const { url, apiKey } = await serveBrain(home, { settings: { maxConcurrent: 1 } });
  const body = JSON.stringify({
    messages: [{ role: 'user', content: play({ hang: true }) }],
    junk: `字${'x'.repeat(9 * MIB)}`,
  });
  const asked = Array.from({ length: 30 }, () =>
    ask(`${url}/chat/completions`, { method: 'POST', headers: bearer(apiKey), body }).catch(() => {}),
  );
  const answers = [];
  for (const each of asked) each.then((answer) => answers.push(answer));
  await expect.poll(() => answers.length, { timeout: 60_000 }).toBe(26);
  for (const answer of answers)
    expect(answer).toMatchObject({ status: 429, error: { message: expect.stringContaining('40 MiB') } });
}, 120_000);

const PIPED = [
  ['reply', 'ct_00000000', '-'],
  ['run', '--agent', 'claude', '-'],
  ['term', 'exec', '--name', 'none', '--cmd', '-'],
];

test.each([...PIPED, ['hook', 'claude']])('pchat %s refuses input that never ends', async (...args) => {
  const child = home.spawn(args);
  Readable.from(filler(64)).pipe(child.stdin, { end: false });
  const output = await Promise.all([text(child.stdout), text(child.stderr)]);
  expect(output.join('')).toMatch(/over the limit of \d+ MiB/);
});

test.each(PIPED)('pchat %s refuses GBK', async (...args) => {
  const { code, stdout, stderr } = await home.run(args, { input: Buffer.from('cdcbbfee', 'hex') });
  expect([code, stdout + stderr]).toEqual([1, expect.stringContaining('encoding is not UTF-8')]);
});

test('pchat reply sends UTF-16 text with ten of the largest images, and refuses a larger file', async () => {
  const file = join(home.root, 'image.png');
  writeFileSync(file, '');
  truncateSync(file, 10 * MIB);
  const images = Array(10).fill(['--image', file]).flat();
  const input = Buffer.from('\uFEFF退款', 'utf16le');
  expect(await home.run(['reply', token, '-', ...images], { input })).toMatchObject({ code: 0 });
  const { messages } = await home.get('/api/session/messages', { token });
  expect(messages.find((message) => message.text === '退款').images).toHaveLength(10);
  truncateSync(file, 600 * MIB);
  expect((await home.run(['reply', token, 'a', '--image', file])).stderr).toMatch(/image.png.*10 MiB/);
  const config = await home.run(['term', 'send', '--name', 'none', '--config', file, '--key', 'a']);
  expect(config.stdout + config.stderr).toMatch(/image.png.*1 MiB/);
}, 120_000);
