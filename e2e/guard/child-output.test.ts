// Secrets that a verifier, a run's agent or its commands print, followed to all the places that their words go.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { runningHome } from '../support/fixtures.ts';
import { commit, repository, write } from '../triggers/git.ts';
import { service, standInAgent } from '../triggers/support.ts';

/** Nothing in its name or its shape gives it away. */
const GRANTED = 'plainlookingvalue';
const PASSWORD = 'Zq9swordfish';
const env = { DEPLOY_TARGET: GRANTED, DATABASE_URL: `postgres://app:${PASSWORD}@db/shop` };

async function everythingKept(home, token) {
  await home.run(['backup', 'backup.tgz']);
  const stored = ['data', 'logs'].flatMap((folder) =>
    readdirSync(join(home.folder, folder), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8')),
  );
  const answers = ['/api/state', '/api/session/messages', '/api/goal'].map((path) =>
    home.get(path, { token }),
  );
  return [
    ...stored,
    JSON.stringify(await Promise.all(answers)),
    gunzipSync(readFileSync(join(home.root, 'backup.tgz'))),
  ].join('\n');
}

/** Either half counts, since a cut may leave one. */
const leaksIn = (text) =>
  [GRANTED, PASSWORD]
    .flatMap((secret) => [secret.slice(0, 9), secret.slice(-8)])
    .filter((half) => text.includes(half));

async function runWith(play, fields = {}) {
  const home = await runningHome({ settings: { autoContinueDelayMs: 0 }, env });
  const folder = repository(home);
  commit(folder, 'check.sh', 'echo "checking $DEPLOY_TARGET"; exit 1\n');
  const { turns, spec } = await standInAgent(home, play);
  const request = {
    ...spec,
    folder,
    prompt: 'Use API_TOKEN=typed-by-me-1',
    env: ['DEPLOY_TARGET'],
    ...fields,
  };
  const { token } = (await home.post('/api/runs', request)).run;
  await expect.poll(async () => (await home.session(token)).attention).not.toBeNull();
  const kept =
    (await everythingKept(home, token)) + JSON.stringify(await home.get('/api/runs/show', { token }));
  return { turns, kept };
}

test('a password that a verifier prints reaches neither the agent, an alert, the data nor a backup', async () => {
  const home = await runningHome({ settings: { autoContinueDelayMs: 0 }, env });
  const { url, requests } = await service();
  await home.post('/api/alerts', { service: 'webhook', url, afterMs: 0 });
  const workspace = repository(home);
  const bare = 'echo "$DATABASE_URL" | cut -d: -f3 | cut -d@ -f1';
  commit(workspace, 'check.sh', `echo "cannot reach $DATABASE_URL"; ${bare}; exit 1\n`);
  const { token } = (await home.post('/api/session/create', { title: 'A plan', workspace })).session;
  await home.post('/api/goal', { token, text: 'Pass', verify: ['sh check.sh'], maxRetries: 2 });
  const poll = (fields) => home.post('/api/wait/poll', { token, ...fields });
  await poll({ prompt: 'Ready' });
  const { text } = await poll({ prompt: 'Finished', status: 'done' });
  expect(text).toContain('cannot reach postgres://app:[redacted]@db/shop');
  await poll({ prompt: 'Finished again', status: 'done', timeoutMs: 0 });
  await expect.poll(() => requests.length).toBe(1);
  expect(leaksIn(text + requests[0].body + (await everythingKept(home, token)))).toEqual([]);
});

test("a granted value is in no log or report of a run, and the person's words reach the agent whole", async () => {
  const { turns, kept } = await runWith(
    ({ env }) => `${env.DEPLOY_TARGET} ${'x'.repeat(3968)} at ${env.DEPLOY_TARGET}\nSTATUS: done`,
  );
  expect(turns[0].prompt).toContain('Use API_TOKEN=typed-by-me-1');
  expect(kept).toContain('at [redacted]');
  expect(leaksIn(kept)).toEqual([]);
});

test.each([
  ['a CLI that fails', ({ env }) => ({ fail: `${env.DEPLOY_TARGET} ${'x'.repeat(1988)}` }), {}],
  ['a set-up that fails', () => 'Done.', { setup: 'sh check.sh' }],
  ['a verifier', () => 'STATUS: done', { verify: ['sh check.sh'], maxRounds: 1 }],
  [
    'the diff of a protected file',
    ({ cwd, env }) =>
      write(cwd, 'check.sh', `# ${env.DEPLOY_TARGET} pg://u:${PASSWORD}@db\n`) ?? 'STATUS: done',
    { verify: ['sh check.sh'], protect: ['check.sh'], maxRounds: 1 },
  ],
])('nor does it come out through %s', async (_, play, fields) => {
  const { turns, kept } = await runWith(play, fields);
  expect(kept).toMatch(/acted\]/);
  expect(leaksIn(kept + turns.map(({ prompt }) => prompt))).toEqual([]);
});
