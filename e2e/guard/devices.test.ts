// The phone's port, through a TLS proxy. Its routes come from express itself, and are held to the list below.
import { once } from 'node:events';
import { get } from 'node:https';
import { createServer } from 'node:net';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { openTunnel } from '../support/tunnel.ts';
import { addTrigger } from '../triggers/support.ts';
import { ask, bearer } from './ask.ts';
import { hubInThisProcess, nameOf, walk } from './router.ts';
import { SealedHome } from './sealed-home.ts';

const REDEEM = 'POST /api/tickets/redeem';
const FOR_DEVICES = [
  ...['state', 'events', 'search', 'goal', 'away', 'requests', 'changes', 'changes/diff'].map(
    (path) => `GET /api/${path}`,
  ),
  ...['messages', 'attachment', 'activity'].map((path) => `GET /api/session/${path}`),
  ...['typing', 'pause', 'interrupt'].map((path) => `POST /api/session/${path}`),
  ...['edit', 'withdraw', 'reorder', 'steer', 'hold'].map((path) => `POST /api/queue/${path}`),
  ...['reply', 'continue', 'requests/answer', 'changes/seen', 'changes/restore'].map(
    (path) => `POST /api/${path}`,
  ),
];

const post = (url, input, headers) => ask(url, { method: 'POST', headers, body: JSON.stringify(input) });
const redeem = (url, ticket) => post(`${url}/api/tickets/redeem`, { ticket });
const keyFor = async (url, ticket) => JSON.parse((await redeem(url, ticket)).body).key;
const ticketIn = ({ url }) => url.split('#ticket=')[1];
const stateStatus = async (url, key) => (await ask(`${url}/api/state`, { headers: bearer(key) })).status;
/** No route takes `null`, so one that lets the caller in answers 400, and does nothing. */
const statusOf = async (url, { method, path }, headers) =>
  (await ask(url + path, { method, headers, body: method === 'GET' ? undefined : 'null' })).status;

describe("the phone's port", () => {
  const home = new SealedHome();
  let running;
  let hub;
  let tunnel;
  let token;
  let browserKey;
  const newTicket = async () => ticketIn(await home.post('/api/devices/ticket'));
  const newDevice = async () => keyFor(tunnel.origin, await newTicket());

  async function openStream(key) {
    const options = { headers: bearer(key), rejectUnauthorized: false, agent: false };
    const [stream] = await once(get(`${tunnel.origin}/api/events`, options), 'response');
    const read = { text: '', closed: new Promise((closed) => stream.once('close', closed)) };
    stream.on('data', (chunk) => (read.text += chunk)).on('error', () => {});
    onTestFinished(() => stream.destroy());
    return read;
  }

  beforeAll(async () => {
    running = await hubInThisProcess(home);
    hub = running.hub;
    token = (await home.post('/api/session/create', { title: 'A plan' })).session.token;
    browserKey = await keyFor(hub.url, (await home.post('/api/tickets')).ticket);
    tunnel = await openTunnel(home);
  });
  afterAll(async () => {
    tunnel.close();
    await running.stop();
    await home.dispose();
  });

  test('has the listed routes alone, each for its own origin and a device’s key', async () => {
    const { origin, port } = tunnel;
    const { routes, middleware } = walk(running.appOn(`:${port}`));
    expect(routes.map(nameOf).sort()).toEqual([...FOR_DEVICES, REDEEM].sort());
    expect(middleware).toEqual(walk(running.appOn(hub.url)).middleware);

    const key = await newDevice();
    const strangers = ['', hub.key, browserKey, token, key.slice(0, -1), await newTicket()];
    const otherSources = [
      { host: 'other.example' },
      { host: `127.0.0.1:${port}` },
      { origin: 'https://other.example' },
      { origin: origin.replace('https', 'http') },
      { origin: hub.url },
      { origin: 'null' },
      { 'sec-fetch-site': 'cross-site' },
      { 'sec-fetch-site': 'same-site' },
    ];
    for (const route of routes) {
      const name = nameOf(route);
      const statusWith = (headers) => statusOf(origin, route, { ...bearer(key), ...headers });
      expect([200, 400], name).toContain(await statusWith({ origin, 'sec-fetch-site': 'same-origin' }));
      for (const source of otherSources) expect(await statusWith(source), name).toBe(403);
      for (const stranger of name === REDEEM ? [] : strangers)
        expect(await statusWith(bearer(stranger)), name).toBe(401);
    }
    expect((await post(`${origin}/api/reply`, { token, text: 'By token' })).status).toBe(401);
    expect((await ask(`${origin}/manifest.webmanifest`)).status).toBe(200);
  });

  test('a device finds no other route there, and its key opens none on the hub’s own port', async () => {
    const headers = bearer(await newDevice());
    for (const route of hub.api.routes) {
      const name = nameOf(route);
      if (![...FOR_DEVICES, REDEEM].includes(name))
        expect(await statusOf(tunnel.origin, route, headers), name).toBe(404);
      if (route.access === 'key') expect(await statusOf(hub.url, route, headers), name).toBe(401);
    }
    await post(`${tunnel.origin}/api/reply`, { token, text: 'Through the tunnel' }, headers);
    await post(`${hub.url}/api/reply`, { token, text: 'At the main port' }, headers);
    expect((await home.messages(token)).map(({ source }) => source)).toEqual(['user', 'script']);
  });

  test('a ticket works once, for five minutes, and only at its own port', async () => {
    const [ticket, late] = [await newTicket(), await newTicket()];
    expect((await redeem(hub.url, ticket)).status).toBe(401);
    expect((await redeem(tunnel.origin, (await home.post('/api/tickets')).ticket)).status).toBe(401);
    expect((await redeem(tunnel.origin, ticket)).status).toBe(200);
    expect((await redeem(tunnel.origin, ticket)).status).toBe(401);
    const now = vi.spyOn(hub.clock, 'now').mockReturnValue(Date.now() + 5 * 60_000 + 1);
    onTestFinished(() => now.mockRestore());
    expect((await redeem(tunnel.origin, late)).status).toBe(401);
  });

  test('a browser that is signed out takes its unused codes along', async () => {
    const headers = bearer(await keyFor(hub.url, (await home.post('/api/tickets')).ticket));
    const ticket = ticketIn(JSON.parse((await post(`${hub.url}/api/devices/ticket`, {}, headers)).body));
    await home.post('/api/browsers/revoke', { id: (await home.get('/api/browsers')).browsers.at(-1).id });
    expect((await redeem(tunnel.origin, ticket)).status).toBe(401);
  });

  test('what a device reads holds no secret that is made meanwhile', async () => {
    const key = await newDevice();
    const stream = await openStream(key);
    const secret = 'planted-webhook-secret';
    await addTrigger(home, { token }, { type: 'webhook', secret });
    const secrets = [secret, hub.key, browserKey, key, await newTicket(), await newDevice()];
    await home.reply(token, 'The last word');
    await vi.waitFor(() => expect(stream.text).toContain('The last word'), 30_000);
    const state = await ask(`${tunnel.origin}/api/state`, { headers: bearer(key) });
    for (const each of secrets) expect(stream.text + state.body).not.toContain(each);
  });

  test('a revoked device is out at once, with its stream, and the others stay', async () => {
    const [kept, lost] = [await newDevice(), await newDevice()];
    const stream = await openStream(lost);
    await home.post('/api/devices/revoke', { id: (await home.get('/api/devices')).devices.at(-1).id });
    await stream.closed;
    expect(await stateStatus(tunnel.origin, lost)).toBe(401);
    expect(await stateStatus(tunnel.origin, kept)).toBe(200);
  });

  test('another origin signs every device out, and no browser', async () => {
    const [key, ticket] = [await newDevice(), await newTicket()];
    await home.post('/api/devices/tunnel', { origin: 'https://other.example' });
    expect(await stateStatus(tunnel.origin, key)).toBe(403);
    await home.post('/api/devices/tunnel', { origin: tunnel.origin });
    expect(await stateStatus(tunnel.origin, key)).toBe(401);
    expect((await redeem(tunnel.origin, ticket)).status).toBe(401);
    expect(await stateStatus(hub.url, browserKey)).toBe(200);
  });
});

test('pchat device turns it on and off, a device outlives a restart, and a taken port is named', async () => {
  const home = await new SealedHome().startHub();
  onTestFinished(() => home.dispose());
  const device = async (...args) => JSON.parse((await home.run(['device', ...args, '--json'])).stdout);
  expect(await device('list')).toMatchObject({ tunnel: null, devices: [] });
  expect((await device('add')).error.code).toBe('no_tunnel');
  for (const address of ['http://desk.example', 'https://desk.example/pchat', 'https://*.example'])
    expect((await device('on', address, '--port', '0')).error.message).toContain('HTTPS address');
  expect((await device('on', ' Desk.Example:443/', '--port', '0')).tunnel.origin).toBe(
    'https://desk.example',
  );

  const { origin, port, close } = await openTunnel(home);
  onTestFinished(close);
  const key = await keyFor(origin, ticketIn(await device('add')));
  await home.run(['stop']);
  const holder = createServer().listen(port, '127.0.0.1');
  await once(holder, 'listening');
  await home.startHub();
  expect((await device('list')).tunnel.problem).toContain(`Port ${port} cannot be opened`);
  expect((await device('add')).error.code).toBe('cannot_listen');
  await once(holder.close(), 'close');
  await home.run(['stop']);
  await home.startHub();
  expect(await stateStatus(origin, key)).toBe(200);

  const [{ id }] = (await device('list')).devices;
  expect(await device('revoke', id)).toMatchObject({ revoked: [id] });
  await device('off');
  expect(await stateStatus(origin, key)).toBe(502);
});
