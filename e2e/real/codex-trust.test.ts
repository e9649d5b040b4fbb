import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished } from 'vitest';
import { codex as codexClient } from '../../clients/codex/client.ts';
import { untrustedEvents } from '../../clients/codex/trust.ts';
import { installedAgent } from './rig/installed.ts';
import { testWith } from './rig/needs.ts';

/** The hooks as Codex lists them, each with the hash that trusting it would record. */
async function listHooks({ env, project }) {
  const server = spawn('codex', ['app-server'], { env, cwd: project, stdio: ['pipe', 'pipe', 'ignore'] });
  onTestFinished(() => void server.stdin.end());
  const send = (id, method, params) => server.stdin.write(`${JSON.stringify({ id, method, params })}\n`);
  send(1, 'initialize', { clientInfo: { name: 'test', version: '1' } });
  for await (const line of createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id === 1) send(2, 'hooks/list', { cwds: [project] });
    if (id === 2) return result.data[0].hooks;
  }
}

testWith(['codex'], "the doctor takes Codex's own trust records, until a hook changes", async () => {
  const { home, agent } = await installedAgent('codex', () => undefined);
  const folder = join(home.root, '.codex');
  for (const { key, currentHash } of await listHooks(agent))
    appendFileSync(join(folder, 'config.toml'), `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
  expect(await untrustedEvents(folder, codexClient)).toEqual([]);

  const hooks = JSON.parse(readFileSync(join(folder, 'hooks.json'), 'utf8'));
  hooks.hooks.Stop[0].hooks[0].command = '/moved/bin/pchat hook codex';
  writeFileSync(join(folder, 'hooks.json'), JSON.stringify(hooks));
  expect(await untrustedEvents(folder, codexClient)).toEqual(['Stop']);
});
