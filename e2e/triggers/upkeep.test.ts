import { once } from 'node:events';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runningHome, runningSession } from '../support/fixtures.ts';
import { addTrigger, deliver, SECRET, service } from './support.ts';

test('a trigger whose secret is lost or damaged asks for it, and stays paused until it has one', async () => {
  const { home, token } = await runningSession();
  const ids = [await addTrigger(home, { token }), await addTrigger(home, { token })];
  for (const id of ids) await home.post('/api/triggers/edit', { id, paused: true });
  await home.post('/api/alerts', { service: 'ntfy', url: (await service()).url });
  const [lost, damaged] = ids.map((id) => join(home.folder, 'secrets', 'triggers', `${id}.json`));
  rmSync(lost);
  writeFileSync(damaged, `{"secret":${SECRET}`);
  rmSync(join(home.folder, 'secrets', 'alerts'), { recursive: true });
  await home.restartHub();

  expect((await home.get('/api/alerts')).channels[0].problem).toContain('address is missing');
  for (const { id, problem } of (await home.get('/api/triggers')).triggers) {
    expect(problem).toContain(`pchat trigger edit ${id} --secret-env NAME`);
    const early = await home.request('POST', '/api/triggers/edit', { body: { id, paused: false } });
    expect(early).toMatchObject({ status: 409, body: { error: { code: 'needs_secret' } } });
    await home.run(['trigger', 'edit', id, '--secret-env', 'SECRET'], { env: { SECRET } });
    expect((await home.post('/api/triggers/edit', { id, paused: false })).trigger.problem).toBeUndefined();
    expect((await deliver(home, id, 'hello')).body.outcome).toBe('queued');
  }
});

test('a secret that cannot be read is the problem of its owner alone, until it can be', async () => {
  const { home, token } = await runningSession();
  const { url } = await service();
  const addAlert = async () => (await home.post('/api/alerts', { service: 'ntfy', url })).id;
  const triggers = [await addTrigger(home, { token }), await addTrigger(home, { token })];
  const alerts = [await addAlert(), await addAlert()];
  const files = [`triggers/${triggers[0]}`, `alerts/${alerts[0]}`].map((name) =>
    join(home.folder, 'secrets', `${name}.json`),
  );
  // A folder, since permissions do not stop root.
  for (const file of files) {
    renameSync(file, `${file}.away`);
    mkdirSync(file);
  }
  await home.restartHub();
  const problems = async () =>
    [...(await home.get('/api/triggers')).triggers, ...(await home.get('/api/alerts')).channels].map(
      ({ problem }) => problem,
    );

  const [trigger, alert] = files.map((file) => expect.stringContaining(file));
  expect(await problems()).toEqual([trigger, undefined, alert, undefined]);
  for (const file of files) {
    rmSync(file, { recursive: true });
    renameSync(`${file}.away`, file);
  }
  expect((await deliver(home, triggers[0], 'hello')).body.outcome).toBe('queued');
  expect(await problems()).toEqual([undefined, undefined, undefined, undefined]);
});

test('a slow edit undoes neither a pause nor a removal that overtakes it', async () => {
  const { home, token } = await runningSession();
  const [paused, removed] = [await addTrigger(home, { token }), await addTrigger(home, { token })];
  const edit = (id) =>
    home.request('POST', '/api/triggers/edit', { body: { id, source: { type: 'webhook', secret: 'new' } } });
  await Promise.all([
    edit(paused),
    home.post('/api/triggers/edit', { id: paused, paused: true }),
    edit(removed),
    home.post('/api/triggers/remove', { id: removed }),
  ]);
  expect((await home.get('/api/triggers')).triggers).toMatchObject([{ id: paused, paused: true }]);
});

test('the listener leaves no port open behind it, and the list says when it could not start', async () => {
  const home = await runningHome();
  const listen = async (address) => (await home.post('/api/triggers/listener', { address })).listener;
  const occupy = async (port) => {
    const server = createServer();
    onTestFinished(() => server.close());
    await once(server.listen(port, '127.0.0.1'), 'listening');
    return server;
  };
  const probes = [await occupy(0), await occupy(0), await occupy(0)];
  const ports = probes.map((server) => server.address().port);
  for (const server of probes) server.close();
  await Promise.all(ports.map((port) => listen({ host: '127.0.0.1', port })));
  await listen(null);
  for (const port of ports) await occupy(port);

  const { url } = await listen({ host: '127.0.0.1', port: 0 });
  await home.killHub();
  await occupy(Number(new URL(url).port));
  await home.startHub();
  expect((await home.run(['trigger'])).stdout).toMatch(/listener.*is down.*EADDRINUSE/);
});

test('a mistyped subcommand is wrong usage, and an option that does nothing gets a warning', async () => {
  const { home, token } = await runningSession();
  expect(await home.run(['trigger', 'lst'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("unknown command 'lst'"),
  });
  const idle = ['--at', '2090-02-31T09:00', '--verify', 'true', '--model', 'big'];
  const added = await home.run(['trigger', 'add', 'A', '--in', '1h', '--session', token, ...idle, '--json']);
  expect(added).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/ignoring --model, --verify, since.*\n.*ignoring --at/),
  });
  const { source, target } = JSON.parse(added.stdout).trigger;
  expect(target).toEqual({ token });
  expect(source.at).toBeLessThanOrEqual(Date.now() + 3_600_000);
});
