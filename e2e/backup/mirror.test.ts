// With no database behind the URI. e2e/real/ has the tests against one.
import { expect, test } from 'vitest';
import { runningSession } from '../support/fixtures.ts';
import { freePort } from './mongod.ts';
import { backUp, exchange, filesIn, pchat, unpacked } from './support.ts';

test('an absent database holds nothing up, and the password in a URI shows nowhere', async () => {
  const scene = await runningSession();
  const { home } = scene;
  const place = `127.0.0.1:${await freePort()}`;
  const answers = [];
  for (const bad of ['hidden', `mongodb://me:p@hidden@${place}`, `mongodb://me:hidden@${place}/?nonsense=1`])
    answers.push(await home.request('POST', '/api/mirror', { body: { uri: bad } }));
  expect(answers.map(({ status }) => status)).toEqual([400, 400, 400]);

  const uri = `mongodb://me:hidden@${place}/?serverSelectionTimeoutMS=100`;
  const turnedOn = await home.run(['mirror', 'on', uri]);
  expect([turnedOn.code, turnedOn.stdout]).toEqual([
    1,
    expect.stringContaining(`${place}/pchat cannot be written`),
  ]);
  expect(await exchange(scene, 'Hello')).toBe('Hello');
  await home.restartHub();
  await expect.poll(() => home.get('/api/mirror')).toMatchObject({ mirror: { state: 'failing' } });

  const mistaken = await home.run(['restore', uri]);
  const { 'secrets/mirror/database.json': kept, ...files } = filesIn(home.folder);
  expect([mistaken.code, kept]).toEqual([2, expect.stringContaining('hidden')]);
  const shown = [answers, turnedOn, mistaken, files, unpacked(home, await backUp(home))];
  expect(JSON.stringify(shown)).not.toContain('hidden');
  await pchat(home, ['mirror', 'off']);
  expect(JSON.stringify(filesIn(home.folder))).not.toContain('hidden');
});
