import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isAgentsDoing } from './missing-program.ts';
import { runCommand } from './verifier.ts';

const CALLS_NONESUCH = '#!/bin/sh\nnonesuch --all\n';

async function blame(command, files, changed) {
  const workspace = mkdtempSync(join(tmpdir(), 'pchat-'));
  onTestFinished(() => rmSync(workspace, { recursive: true }));
  for (const [name, text] of Object.entries(files))
    writeFileSync(join(workspace, name), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  const env = { PATH: process.env.PATH, HOME: workspace };
  const { run } = await runCommand(command, 60_000, { workspace, env, signal: new AbortController().signal });
  const changes = changed.map((path) => ({ path, kind: 'changed' }));
  return run.outcome === 'missing' && !(await isAgentsDoing(run, changes, workspace)) ? 'setup' : 'agent';
}

test.skipIf(process.platform === 'win32').each([
  ['setup', 'a program that the person named', 'nonesuch', { 'a.sh': CALLS_NONESUCH }, ['a.sh']],
  ['setup', 'a script that was never there', './check', {}, []],
  [
    'setup',
    'what an untouched script calls',
    './check',
    { check: CALLS_NONESUCH, 'a.py': 'import nonesuch' },
    ['a.py'],
  ],
  ['agent', 'what its own script calls', './check', { check: CALLS_NONESUCH }, ['check']],
  ['agent', 'the same in bash', 'bash check', { check: CALLS_NONESUCH }, ['check']],
  ['agent', 'a script that it deleted', './check', {}, ['check']],
  ['agent', 'a script that it left unable to run', './check', { check: 'true' }, ['check']],
  ['agent', 'an interpreter that it named', './check', { check: '#!/usr/bin/env nonesuch\n' }, ['check']],
  ['agent', 'a program’s own exit code', 'echo "2 failed"; exit 127', {}, []],
])('the %s answers for %s', async (wanted, _, command, files, changed) => {
  expect(await blame(command, files, changed)).toBe(wanted);
});

test('npm’s missing script is the agent’s only if it changed package.json', async () => {
  const run = { command: 'npm test', exitCode: 1, output: 'npm error Missing script: "test"' };
  expect(await isAgentsDoing(run, [{ path: 'package.json' }], tmpdir())).toBe(true);
  expect(await isAgentsDoing(run, [{ path: 'index.js' }], tmpdir())).toBe(false);
});
