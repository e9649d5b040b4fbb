// A canary in every kind of secret. The product is driven through its failures, and all that it shows is searched.
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { clientOf, play } from '../brain/brain.ts';
import { NOTES_PLUGIN, writeFiles } from '../openclaw/samples.ts';
import { addTrigger, deliver, hmac, service } from '../triggers/support.ts';
import { ask, bearer } from './ask.ts';
import { hubInThisProcess } from './router.ts';
import { SealedHome } from './sealed-home.ts';

const KINDS = [
  ...['hubKey', 'webhookSecret', 'gitlabToken', 'githubToken', 'pastedGithubToken', 'slackToken', 'brainKey'],
  ...[
    'alertPath',
    'alertQuery',
    'alertPassword',
    'alertSecret',
    'openClawToken',
    'mirrorPassword',
    'terminalSecret',
  ],
];
const canary = Object.fromEntries(KINDS.map((kind) => [kind, hmac(kind).slice(0, 40)]));

/** Any twelve characters in a row count, as they are, in hex, or in base64 at any alignment. */
function formsOf(secret) {
  const pieces = Array.from({ length: secret.length - 11 }, (_, at) =>
    Buffer.from(secret.slice(at, at + 12)),
  );
  return pieces.flatMap((piece) => ['utf8', 'hex', 'base64'].map((encoding) => piece.toString(encoding)));
}

function leaksIn(shown, secrets) {
  return Object.entries(secrets).flatMap(([kind, secret]) => {
    const forms = formsOf(secret);
    const places = [...shown].filter(([, text]) => forms.some((form) => text.includes(form)));
    return places.map(([place]) => `${kind} in ${place}`);
  });
}

function filesIn(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  );
  return names.map((name) => [name, readFileSync(join(folder, name), 'latin1')]);
}

/** Like many an error page, it quotes the request that it refuses. */
const quotesBack = ({ url, headers }) => ({
  status: 401,
  body: { message: `${url} ${headers.authorization}`, error: { message: `${headers.authorization}` } },
});

test('the search finds a part of a secret, in each form', () => {
  const { hubKey } = canary;
  const shown = new Map([
    ['a part', `key=${hubKey.slice(5, 20)}…`],
    ['a header', btoa(`me:x${hubKey}`)],
    ['a dump', Buffer.from(hubKey).toString('hex')],
    ['another', canary.brainKey],
  ]);
  expect(leaksIn(shown, { hubKey })).toEqual(['hubKey in a part', 'hubKey in a header', 'hubKey in a dump']);
});

test('no secret is in a log, an answer, a command’s output, the data, an export or a backup', {
  timeout: 180_000,
}, async () => {
  const home = new SealedHome();
  onTestFinished(() => home.dispose());
  const { url: mock, requests } = await service(quotesBack);
  const { host, port } = new URL(mock);
  writeFiles(home.folder, { 'hub.key': canary.hubKey, 'brain/api.key': canary.brainKey });
  writeFiles(home.root, {
    '.openclaw/openclaw.json': { gateway: { port: Number(port), auth: { token: canary.openClawToken } } },
    ...NOTES_PLUGIN,
  });
  const declared = await hubInThisProcess(home);
  await declared.stop();

  const shown = new Map();
  const show = (place, value) => void shown.set(place, `${shown.get(place) ?? ''}${JSON.stringify(value)}`);
  const post = async (path, body, options) => {
    const answer = await home.request('POST', path, { body, ...options });
    show(`POST ${path}`, answer);
    return answer.body;
  };
  const run = async (...args) => show(`pchat ${args.slice(0, 2).join(' ')}`, await home.run(args));

  home.hub = home.spawn(['serve', '--json']);
  for (const stream of [home.hub.stdout, home.hub.stderr])
    stream.on('data', (chunk) => show('the console', `${chunk}`));
  await once(home.hub.stdout, 'data');
  const listening = (async () => {
    for await (const event of home.events()) show('the event stream', event);
  })().catch(() => {});
  const { token } = (await post('/api/session/create', { title: 'A plan' })).session;

  // The key and a ticket, used rightly and wrongly.
  const { ticket } = await home.post('/api/tickets');
  const { key: browserKey } = await home.post('/api/tickets/redeem', { ticket }, { key: false });
  await post('/api/tickets/redeem', { ticket }, { key: false });
  await post('/api/settings', {}, { key: false, headers: bearer(`${canary.hubKey}0`) });

  // Triggers: a body that does not parse, refused signatures, and services that turn the token down.
  await post('/api/triggers', `{"source":{"secret": x${canary.webhookSecret}"}}`);
  const hook = await addTrigger(home, { token }, { type: 'webhook', secret: canary.webhookSecret });
  const gitlab = await addTrigger(
    home,
    { token },
    { type: 'webhook', preset: 'gitlab', secret: canary.gitlabToken },
  );
  const made = await home.post('/api/triggers', {
    name: 'Made',
    source: { type: 'webhook' },
    target: { token },
  });
  for (const secret of [canary.webhookSecret, 'wrong'])
    show(
      'a webhook',
      await deliver(home, hook, '{}', { 'x-hub-signature-256': `sha256=${hmac('{}', secret)}` }),
    );
  for (const given of [canary.gitlabToken, `${canary.gitlabToken}0`])
    show('a webhook', await deliver(home, gitlab, '{}', { 'x-gitlab-token': given }));
  const github = { type: 'github', repo: 'acme/shop', apiUrl: mock };
  for (const source of [
    { ...github, token: canary.githubToken },
    { ...github, token: `${canary.pastedGithubToken}\nand the next line` },
    { type: 'slack', channel: 'C01', apiUrl: `${mock}/`, token: `xapp-${canary.slackToken}` },
  ]) {
    const { id } = await post('/api/triggers', { name: 'A', source, target: { token } });
    const problem = async () =>
      (await home.get('/api/triggers')).triggers.find((each) => each.id === id).problem;
    if (id) await expect.poll(problem).toBeDefined();
  }
  await post('/api/triggers/edit', {
    id: hook,
    source: { type: 'webhook', secret: canary.webhookSecret, a: 1 },
  });

  // Alerts, whose address is itself a credential.
  for (const [name, url] of [
    ['ntfy', `${mock}/${canary.alertPath}?auth=${canary.alertQuery}`],
    ['slack', `${mock}/${'a'.repeat(160)}/${canary.alertPath}`],
    ['webhook', `http://me:${canary.alertPassword}@${host}/`],
  ]) {
    const { id } = await post('/api/alerts', { service: name, url, secret: canary.alertSecret });
    await post('/api/alerts/test', { id });
  }

  // The brain, with an agent that fails and a caller whose key is nearly right.
  await post('/api/brain', { enabled: true, port: 0 });
  await expect.poll(async () => (await home.get('/api/brain')).process?.url).toBeDefined();
  const brainUrl = (await home.get('/api/brain')).process.url;
  for (const key of [canary.brainKey, `${canary.brainKey}0`]) {
    const asked = clientOf(brainUrl, key).ask(play({ fail: 'no' }), {}, { maxRetries: 0 });
    show('the brain', await asked.catch(({ message }) => message));
  }
  show("the brain's health", await clientOf(brainUrl, canary.brainKey).health());
  show("the brain's agent", readFileSync(join(home.root, 'runs.jsonl'), 'utf8'));

  // OpenClaw's Gateway, a database that is none, and a password typed into a terminal.
  const tools = await home.connect({ args: ['--toolset', 'openclaw'] });
  show('an OpenClaw tool', await tools.call('note_book', { action: 'list' }));
  await post('/api/mirror', { uri: `mongodb://me:${canary.mirrorPassword}@${host}/a?nonesuch=1` });
  await post('/api/mirror', {
    uri: `mongodb://me:${canary.mirrorPassword}@${host}/a?serverSelectionTimeoutMS=50`,
  });
  await expect.poll(async () => (await home.get('/api/mirror')).mirror.state).toBe('failing');
  await post('/api/terminals/create', { name: 'a', shell: 'sh', cwd: home.root, token });
  await post('/api/terminals/exec', { name: 'a', cmd: 'stty -echo; echo ready$?; read a', timeoutMs: 0 });
  await post('/api/terminals/read', { name: 'a', wait: 'ready0', timeoutMs: 50_000 });
  const typed = await post('/api/terminals/send', { name: 'a', text: canary.terminalSecret, secret: true });
  expect(typed.error, 'terminalSecret was used').toBeUndefined();

  const sent = JSON.stringify(requests);
  for (const kind of ['githubToken', 'slackToken', 'alertPath', 'alertSecret', 'openClawToken'])
    expect(sent, `${kind} was used`).toContain(canary[kind]);

  show('a wait', await home.post('/api/wait/poll', { token, timeoutMs: 0 }));
  for (const { path } of declared.hub.api.routes.filter(({ method }) => method === 'GET'))
    show(
      `GET ${path}`,
      await ask(`${home.address.url}${path}?token=${token}&id=${hook}`, { headers: bearer(canary.hubKey) }),
    );
  await Promise.all([
    run('status', '--json'),
    run('open'),
    run('open', '--json'),
    run('browser'),
    run('doctor', token),
    run('trigger', 'list'),
    run('alert', 'list'),
  ]);
  await Promise.all([run('export', token), run('brain', 'status'), run('openclaw', 'doctor'), run('config')]);
  expect(shown.get(`pchat export ${token}`)).toContain('A plan');
  expect(shown.get(`pchat export ${token}`)).not.toContain(token);
  await Promise.all([run('mirror'), run('backup', 'backup.tgz')]);
  shown.set('the backup', gunzipSync(readFileSync(join(home.root, 'backup.tgz'))).toString());
  expect(shown.get('the backup')).toContain(hook);

  await home.post('/api/brain', { enabled: false });
  await home.killHub();
  await listening;
  const isMeantForIt = ([name]) => /^(hub\.(key|json)|brain\/api\.key|secrets\/.*)$/.test(name);
  const files = filesIn(home.folder);
  for (const [name, text] of files.filter((file) => !isMeantForIt(file))) shown.set(name, text);
  for (const [name] of files.filter(isMeantForIt))
    expect(statSync(join(home.folder, name)).mode & 0o077, name).toBe(0);

  expect(shown.get('logs/hub.log')).not.toContain(token);
  expect(
    leaksIn(shown, { ...canary, ticket, browserKey: browserKey.slice(-64), madeSecret: made.secret }),
  ).toEqual([]);
  expect(home.strayed).toBe('');
});
