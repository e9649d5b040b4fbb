// Every route of the real hub, with inputs made from its own schema. A new route is included by itself.
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { fuzz, mutated, SEARCH } from '../../core/fuzz.testing.ts';
import { repository } from '../triggers/git.ts';
import { hmac } from '../triggers/support.ts';
import { ask, bearer } from './ask.ts';
import { inputsFor } from './inputs.ts';
import { hubInThisProcess, nameOf } from './router.ts';
import { SealedHome } from './sealed-home.ts';
import { knownValues, pinnedValues } from './world.ts';

/** A service that failed, which is not the hub's fault. */
const DOCUMENTED = ['alert_failed', 'github_failed'];
/** These start processes, and get fewer requests. */
const SLOW = /^POST \/api\/(hub\/stop|brain|setup|runs$|goal$|terminals\/create|demo)|^GET \/api\/setup/;

/** With a sound input these stay open, so the caller leaves as a client would, and the hub has to bear that. */
const HELD = /^\/api\/agent\/(wake|interrupt|gate|request)$/;

async function declaredRoutes() {
  const scratch = new SealedHome();
  const { hub, stop } = await hubInThisProcess(scratch);
  await stop();
  await scratch.dispose();
  return hub.api.routes;
}

const routes = await declaredRoutes();
const home = new SealedHome();
const mock = createServer(({ method, url }, response) =>
  response.writeHead(url.startsWith('/refuses') ? 500 : 200).end(method === 'GET' ? '[]' : '{}'),
);
let project;
let mockUrl;

beforeAll(async () => {
  await once(mock.listen(0, '127.0.0.1'), 'listening');
  mockUrl = `http://127.0.0.1:${mock.address().port}`;
  project = repository(home);
  writeFileSync(join(project, 'todo.md'), '- [ ] one\n');
  await home.startHub();
});
afterAll(async () => {
  await home.dispose();
  mock.close().closeAllConnections();
});

function send({ method, path, access }, input, patienceMs = undefined) {
  const { url, key } = home.address;
  const body = JSON.stringify(input);
  if (access === 'signature') {
    const headers = { 'x-hub-signature-256': `sha256=${hmac(body)}` };
    return ask(url + path.replace(':id', encodeURIComponent(asText(input.id))), { method, headers, body });
  }
  if (method === 'POST') return ask(url + path, { method, headers: bearer(key), body, patienceMs });
  const given = Object.entries(input).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(given.map(([name, value]) => [name, asText(value)]));
  return ask(`${url}${path}?${query}`, { headers: bearer(key) });
}

const asText = (value) =>
  (typeof value === 'string' ? value : JSON.stringify(value)).slice(0, 300).toWellFormed();

function expectSound({ status, error, body }) {
  const log = () => readFileSync(join(home.folder, 'logs/hub.log'), 'utf8').trimEnd().split('\n').at(-1);
  if (status >= 500 && !DOCUMENTED.includes(error?.code))
    throw new Error(`${status} ${error?.code}: ${log()}`);
  if (status >= 400)
    expect(error).toEqual({ code: expect.any(String), message: expect.stringMatching(/\w/) });
  if (status >= 400)
    expect(JSON.parse(body).words).toEqual({
      en: error.message,
      zh: expect.stringMatching(/\p{Script=Han}/u),
    });
}

const WRONG = [
  undefined,
  null,
  true,
  -1,
  0.5,
  2 ** 53,
  '',
  '\0 (',
  'Zq'.repeat(11_000),
  [],
  [7],
  { unknown: 7 },
];
/** Zod's own words, a schema path, and our words for an issue that we have no better ones for. */
const RAW = /Too (big|small)|Invalid |Unrecognized|expected|received|^[\w.]+: |[a-z]\.\d|not in a form/;

/** Copies of `value` in which one part, at any depth, is wrong. */
function spoiled(value) {
  if (typeof value !== 'object' || value === null) return [];
  const put = (key, part) =>
    Array.isArray(value) ? value.with(Number(key), part) : { ...value, [key]: part };
  return Object.entries(value).flatMap(([key, part]) =>
    [...WRONG, ...spoiled(part)].map((wrong) => put(key, wrong)),
  );
}

test.each(routes.filter(({ access }) => access !== 'signature').map((route) => [nameOf(route), route]))(
  '%s says in plain English and Chinese what is wrong with an input',
  SEARCH,
  async (_, route) => {
    const place = [home, project, mockUrl, route.path];
    const tables = { pinned: pinnedValues(...place), known: await knownValues(...place) };
    const samples = fc.sample(inputsFor(route.input, tables), { seed: 1, numRuns: 20 });
    const isPost = route.method === 'POST';
    const asSent = (input) =>
      isPost
        ? JSON.parse(JSON.stringify(input))
        : Object.fromEntries(
            Object.entries(input).flatMap(([name, value]) =>
              value === undefined ? [] : [[name, asText(value)]],
            ),
          );
    // Only what the schema refuses is sent, so nothing is carried out, and only one input for each complaint.
    const refused = new Map(isPost ? [['no object', []]] : []);
    for (const input of samples.flatMap(spoiled)) {
      const [issue] = route.input.safeParse(asSent(input)).error?.issues ?? [];
      if (issue) refused.set(`${issue.path} ${issue.message}`, input);
    }
    for (const input of refused.values()) {
      const answer = await send(route, input);
      expectSound(answer);
      expect(answer.error.code).toBe('invalid_input');
      const { words, problems } = JSON.parse(answer.body);
      expect(words.en).not.toMatch(RAW);
      expect(words.zh).not.toMatch(RAW);
      for (const { path, zh } of problems) {
        expect(zh).toMatch(/\p{Script=Han}/u);
        for (const field of path.filter((step) => typeof step === 'string'))
          expect(words.en).toContain(field);
      }
    }
  },
);

test.each(routes.map((route) => [nameOf(route), route]))(
  '%s takes or refuses any input',
  SEARCH,
  async (name, route) => {
    const place = [home, project, mockUrl, route.path];
    const tables = { pinned: pinnedValues(...place), known: await knownValues(...place) };
    const inputs = inputsFor(route.input, tables);
    const isValid = (input) => route.access === 'signature' || route.input.safeParse(input).success;
    // Else a route with a field that needs a known value would only ever be tested as far as its schema.
    const valid = fc.sample(inputs, { seed: 1, numRuns: 20 }).find(isValid);
    expect(valid, 'an input that fits the schema').toBeDefined();

    const holds = async (input) => {
      const mayHold = HELD.test(route.path) && isValid(input);
      const answer = await send(route, input, mayHold ? 300 : undefined).catch((error) =>
        mayHold && error.name === 'AbortError' ? { status: 200 } : Promise.reject(error),
      );
      expectSound(answer);
      if (route.path !== '/api/hub/stop' || answer.status !== 200) return;
      if (home.hub.exitCode === null) await once(home.hub, 'exit');
      await home.startHub();
    };
    const hasFields = Object.keys(route.input.shape ?? { some: 1 }).length > 0;
    const runs = SLOW.test(name) || !hasFields ? 1 : 12;
    // The hub has changed since, so a failure is not shrunk.
    await fuzz(inputs, holds, { runs, examples: [[valid]], endOnFailure: true });
    await home.get('/api/hub');
  },
);

test('a body that is broken, or of no known shape, is refused by every route', SEARCH, () => {
  const posts = routes.filter(({ method, access }) => method === 'POST' && access !== 'signature');
  // The outer list keeps it from fitting any route, and so from doing anything.
  const bodies = mutated('{"a":[1,"字",{"b":null}]}', '['.repeat(20_000) + ']'.repeat(20_000)).map(
    (json) => `[${json}]`,
  );
  const headers = fc.constantFrom(
    {},
    { 'content-encoding': 'gzip' },
    { 'content-encoding': 'unknown' },
    { 'content-type': 'application/json; charset=utf-16' },
    { 'content-type': 'text/plain; charset=unknown' },
    { 'content-type': ';;=' },
  );
  const holds = async ([{ path }, body, odd]) => {
    const { url, key } = home.address;
    const answer = await ask(url + path, { method: 'POST', body, headers: { ...bearer(key), ...odd } });
    expectSound(answer);
    expect([400, 415]).toContain(answer.status);
  };
  return fuzz(fc.tuple(fc.constantFrom(...posts), bodies, headers), holds);
});

test('after all that, the home opens whole, and nothing reached outside the test', async () => {
  const tokens = async () => (await home.get('/api/state')).sessions.map(({ token }) => token);
  const before = await tokens();
  await home.restartHub();
  // These tables are read only when they are first needed.
  for (const path of ['/api/triggers', '/api/alerts', '/api/runs', '/api/terminals']) await home.get(path);
  expect(await tokens()).toEqual(expect.arrayContaining(before));
  expect(existsSync(join(home.folder, 'data/damaged'))).toBe(false);
  expect(home.strayed).toBe('');
});
