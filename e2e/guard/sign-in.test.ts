import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { emptyHome, runningHome } from '../support/fixtures.ts';

const FIREFOX = 'Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0';

function ask(home, path, key, body) {
  const headers = { authorization: `Bearer ${key}`, 'user-agent': FIREFOX };
  return fetch(home.address.url + path, {
    headers,
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
  });
}

const ticketIn = (printed) => /#ticket=(\w+)/.exec(printed)[1];
const newTicket = async (home) => ticketIn((await home.run(['open', '--json'])).stdout);
const redeem = async (home, ticket, key = '') =>
  (await ask(home, '/api/tickets/redeem', key, { ticket })).json();
const signIn = async (home) => (await redeem(home, await newTicket(home))).key;
const statusWith = async (home, key) => (await ask(home, '/api/state', key)).status;
const browsersOf = async (home) => JSON.parse((await home.run(['browser', '--json'])).stdout).browsers;

test.each([['serve'], ['serve', '--json'], ['demo'], ['demo', '--json']].map((args) => [args]))(
  '%s prints a link that signs in, and not the key',
  async (args) => {
    const child = emptyHome().spawn(args);
    for await (const line of createInterface(child.stdout)) {
      const [, url, fragment] = /(http:[^#]+)\/#([^"\s]+)/.exec(line) ?? [];
      if (!url) continue;
      const body = JSON.stringify({ ticket: /^ticket=(\w+)$/.exec(fragment)[1] });
      const answer = await fetch(`${url}/api/tickets/redeem`, { method: 'POST', body });
      expect((await answer.json()).key).toMatch(/^pchat_browser_/);
      break;
    }
    expect.assertions(1);
    child.stdout.resume();
    child.kill('SIGINT');
    await once(child, 'exit');
  },
);

test('a link outlasts a restart and works once, and its browser stays signed in with a key of its own', async () => {
  const home = await runningHome();
  const { stdout, stderr } = await home.run(['open']);
  expect(stdout + stderr).not.toContain(home.address.key);
  const ticket = ticketIn(stdout);
  await home.restartHub();
  const { key } = await redeem(home, ticket);
  expect(key).not.toContain(home.address.key);
  await home.restartHub();
  expect(await statusWith(home, key)).toBe(200);
  expect((await redeem(home, ticket)).error.message).toContain('Run "pchat open"');

  expect((await redeem(home, await newTicket(home), key)).key).toBe(key);
  expect(await browsersOf(home)).toMatchObject([{ name: 'Firefox, Linux' }]);
  const stored = readdirSync(home.folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'))
    .join();
  expect([key.slice(-32), ticket].filter((secret) => stored.includes(secret))).toEqual([]);
});

test('a revoked browser loses its stream and its tickets for good, and the others stay', async () => {
  const home = await runningHome();
  const [lost, kept] = [await signIn(home), await signIn(home)];
  const { ticket } = await (await ask(home, '/api/tickets', lost, {})).json();
  const streamed = (await ask(home, '/api/events', lost)).text().catch(() => 'cut');
  const [{ id }] = await browsersOf(home);

  expect((await home.run(['browser', 'revoke'])).code).toBe(2);
  expect((await home.run(['browser', 'revoke', 'b_0'])).stderr).toContain('pchat browser list');
  expect((await home.run(['browser', 'revoke', id])).code).toBe(0);
  expect(await streamed).toBe('cut');
  await home.restartHub();
  expect([await statusWith(home, lost), await statusWith(home, kept)]).toEqual([401, 200]);
  expect((await redeem(home, ticket)).ok).toBe(false);

  await home.run(['browser', 'revoke', '--all']);
  expect(await statusWith(home, kept)).toBe(401);
});

test('a new key signs every browser out', async () => {
  const home = await runningHome();
  const key = await signIn(home);
  rmSync(join(home.folder, 'hub.key'));
  await home.restartHub();
  expect([await statusWith(home, key), await browsersOf(home)]).toEqual([401, []]);
});
