// Who may call what. The routes come from express itself, so a new one is checked without being listed.
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { brainApp } from '../../addons/brain/hub/worker/app.ts';
import { serveBrain } from '../brain/brain.ts';
import { addTrigger, hmac } from '../triggers/support.ts';
import { ask, bearer } from './ask.ts';
import { hubInThisProcess, nameOf, walk } from './router.ts';
import { SealedHome } from './sealed-home.ts';

// Every route that is not named here needs the key.
const OPEN = ['GET /api/health', 'POST /api/tickets/redeem'];
const BY_SIGNATURE = ['POST /api/triggers/:id/events'];
const BY_TOKEN = [
  'POST /api/reply',
  'POST /api/continue',
  'POST /api/session/config',
  'GET /api/link/status',
  'POST /api/wait/poll',
  'POST /api/binding/sync-title',
];

const FOREIGN = {
  'a foreign Host': { host: 'evil.example' },
  'a Host that starts like ours': { host: '127.0.0.1.evil.example' },
  'a foreign Origin': { origin: 'https://evil.example' },
  'the Origin of another port': { origin: 'http://127.0.0.1:1' },
  'a null Origin': { origin: 'null' },
};
const FROM_PAGES = {
  ...FOREIGN,
  'a cross-site request': { 'sec-fetch-site': 'cross-site' },
  'a same-site request': { 'sec-fetch-site': 'same-site' },
};

/** No route takes this body, so one that lets the caller in answers 400, and does nothing. */
const NO_INPUT = 'null';
const send = (url, { method, path }, headers, body = method === 'GET' ? undefined : NO_INPUT) =>
  ask(url + path, { method, headers, body });

/** Gives each way in which the route fails to refuse `sources`, or to need `key`, or to let its holder in. */
async function lapsesOf(url, route, { key, sources, needsKey = true }) {
  const strangers = {
    'no key': {},
    'a wrong key': bearer([...key].reverse().join('')),
    'the start of the key': bearer(key.slice(0, -1)),
    'the key in a cookie': { cookie: `key=${key}` },
  };
  const cases = [
    ...Object.entries(sources).map(([what, headers]) => [what, { ...bearer(key), ...headers }, [403]]),
    ...Object.entries(needsKey ? strangers : {}).map(([what, headers]) => [what, headers, [401]]),
    [
      'its own page',
      { ...bearer(key), origin: url, 'sec-fetch-site': 'same-origin' },
      route.accepts ?? [200, 400],
    ],
  ];
  const lapses = [];
  for (const [what, headers, wanted] of cases) {
    const { status } = await send(url, route, headers);
    if (!wanted.includes(status)) lapses.push(`${nameOf(route)} answers ${status} to ${what}`);
  }
  return lapses;
}

describe('the hub', () => {
  const home = new SealedHome();
  let hub;
  let running;
  let token;
  let triggerId;

  beforeAll(async () => {
    running = await hubInThisProcess(home);
    hub = running.hub;
    token = (await home.post('/api/session/create', { title: 'A plan' })).session.token;
    triggerId = await addTrigger(home, { token });
  });
  afterAll(async () => {
    await running.stop();
    await home.dispose();
  });

  async function allLapses(skipped = []) {
    const keyless = [...OPEN, ...BY_SIGNATURE, ...BY_TOKEN];
    const lapses = [];
    for (const route of walk(running.appOn(hub.url)).routes) {
      if (skipped.includes(nameOf(route))) continue;
      // Even the key does not stand in for a signature.
      const accepts = BY_SIGNATURE.includes(nameOf(route)) ? [401] : undefined;
      const target = { ...route, path: route.path.replace(':id', triggerId), accepts };
      const needsKey = !keyless.includes(nameOf(route));
      lapses.push(...(await lapsesOf(hub.url, target, { key: hub.key, sources: FROM_PAGES, needsKey })));
    }
    return lapses;
  }

  async function expectOnlySigned(url, headers = {}) {
    const route = { method: 'POST', path: `/api/triggers/${triggerId}/events` };
    const signed = (signature) =>
      send(url, route, { ...headers, 'x-hub-signature-256': `sha256=${signature}` });
    expect((await send(url, route, { ...headers, ...bearer(hub.key) })).status).toBe(401);
    expect((await signed(hmac(NO_INPUT, 'another secret'))).status).toBe(401);
    expect((await signed(hmac('another body'))).status).toBe(401);
    expect((await signed(hmac(NO_INPUT))).status).toBe(200);
  }

  test('has only declared routes, and around them only the guard, the panel and its two refusals', () => {
    const { routes, middleware } = walk(running.appOn(hub.url));
    expect(routes.map(nameOf)).toEqual(hub.api.routes.map(nameOf));
    expect(routes.map(nameOf)).toEqual(expect.arrayContaining([...OPEN, ...BY_SIGNATURE, ...BY_TOKEN]));
    expect(middleware).toEqual(['<anonymous>', 'serveStatic', 'serveStatic', '<anonymous>', '<anonymous>']);
  });

  test('every route refuses other pages, and all but the listed ones need the key', async () => {
    expect(await allLapses()).toEqual([]);
  });

  test('with requireKey, the token routes need it too', async () => {
    await home.post('/api/settings', { requireKey: true });
    onTestFinished(() => home.post('/api/settings', { requireKey: false }));
    for (const name of BY_TOKEN) {
      const [method, path] = name.split(' ');
      expect(await lapsesOf(hub.url, { method, path }, { key: hub.key, sources: {} })).toEqual([]);
    }
  });

  test.each(BY_TOKEN)('%s needs the whole token', async (name) => {
    const [method, path] = name.split(' ');
    const fields = { '/api/reply': { text: 'x' }, '/api/wait/poll': { timeoutMs: 0 } }[path];
    const binding = path.includes('binding') && { composerId: 'chat-1', cursorTitle: 'A plan' };
    const statusWith = async (given) => {
      const body = method === 'GET' ? undefined : JSON.stringify({ ...given, ...fields, ...binding });
      return (await ask(`${hub.url}${path}?${new URLSearchParams(given)}`, { method, body })).status;
    };
    expect(await statusWith({})).toBe(400);
    expect(await statusWith({ token: token.slice(0, -1) })).toBe(404);
    expect(await statusWith({ token })).toBe(200);
  });

  test('a webhook needs its signature', () => expectOnlySigned(hub.url));

  test('a key is given for a ticket that was issued, and for no other', async () => {
    const { ticket } = await home.post('/api/tickets');
    const redeem = (given) =>
      home.request('POST', '/api/tickets/redeem', { body: { ticket: given }, key: false });
    for (const wrong of ['', ticket.slice(1), '__proto__']) expect((await redeem(wrong)).status).toBe(401);
    expect((await redeem(ticket)).body.key).toMatch(/^pchat_browser_/);
  });

  test('the listener for webhooks has that route alone, for any Host and only with a signature', async () => {
    const address = { host: '127.0.0.1', port: 0 };
    const { url } = (await home.post('/api/triggers/listener', { address })).listener;
    const { routes, middleware } = walk(running.appOn(url));
    expect([routes.map(nameOf), middleware.length]).toEqual([BY_SIGNATURE, 2]);
    await expectOnlySigned(url, { host: 'tunnel.example' });
    const others = hub.api.routes.filter((route) => !BY_SIGNATURE.includes(nameOf(route)));
    for (const route of [...others, { method: 'GET', path: '/' }])
      expect((await send(url, route, bearer(hub.key))).status, nameOf(route)).toBe(404);
  });

  test('these checks find a route that is declared open, or put past the guard', async () => {
    const sound = hub.api.routes.map(nameOf);
    const { stack } = hub.api.app.router;
    const answer = (_, response) => response.json({});
    hub.api.serve(
      { ...hub.api.routes.find(({ access }) => access === 'open'), path: '/api/lax' },
      () => ({}),
    );
    stack.find(({ handle }) => handle.stack).handle.post('/api/direct', answer);
    hub.api.app.get('/api/first', answer);
    stack.unshift(stack.pop());
    expect(await allLapses(sound)).toEqual(
      expect.arrayContaining([
        'GET /api/lax answers 200 to no key',
        'POST /api/direct answers 200 to a wrong key',
        'GET /api/first answers 200 to a foreign Host',
        'GET /api/first answers 200 to a cross-site request',
      ]),
    );
  });
});

test("each of the brain's routes refuses other pages, and needs the brain's own key", async () => {
  const home = new SealedHome();
  onTestFinished(() => home.dispose());
  const { url, apiKey } = await serveBrain(home);
  const { routes, middleware } = walk(brainApp({ apiKey, allowedOrigins: [] }));
  expect([routes.map(nameOf), middleware.length]).toEqual([expect.arrayContaining(['GET /v1/health']), 3]);
  for (const route of routes)
    expect(await lapsesOf(new URL(url).origin, route, { key: apiKey, sources: FOREIGN })).toEqual([]);
});
