import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runHeadless, runnerEnvironment } from './run.ts';

const RESULT = `echo '{"type":"result","result":"ok"}'`;
const LINGER = 'sleep 600 & echo $! > child.pid';

/** A shell script in the place of cursor-agent. */
function standIn(script) {
  const cwd = mkdtempSync(join(tmpdir(), 'pchat-runner-'));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  const binary = join(cwd, 'agent');
  writeFileSync(binary, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  async function run(options = {}, onEvent = () => {}) {
    let last;
    const all = { binary, cwd, env: { PATH: process.env.PATH }, prompt: 'hi', ...options };
    for await (last of runHeadless('cursor-agent', all)) onEvent(last);
    return last;
  }
  const childIsGone = () => expect.poll(() => isAlive(Number(read('child.pid')))).toBe(false);
  return { run, read, childIsGone };
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe.skipIf(process.platform === 'win32')('a headless run', () => {
  test('passes the prompt on standard input, as it is', async () => {
    const { run, read } = standIn(`cat > prompt; echo "$@" > args; ${RESULT}`);
    const prompt = '--force $(touch x) "你好"\n'.repeat(20_000);
    expect(await run({ prompt })).toMatchObject({ type: 'result', text: 'ok' });
    expect(read('prompt')).toBe(prompt);
    expect(read('args')).not.toContain('--force');
  });

  test('ends a CLI that hangs after its result', async () => {
    const { run, childIsGone } = standIn(`${LINGER}; ${RESULT}; wait`);
    expect((await run()).text).toBe('ok');
    await childIsGone();
  });

  test('lets a CLI that prints much after its result go on to save its conversation', async () => {
    const { run, read } = standIn(`${RESULT}; head -c 1000000 /dev/zero; echo yes > saved`);
    await run();
    expect(read('saved')).toBe('yes\n');
  });

  test('ends the whole tree when aborted', async () => {
    const { run, childIsGone } = standIn(`${LINGER}; echo '{"session_id":"a"}'; wait`);
    const stop = new AbortController();
    await expect(run({ signal: stop.signal }, () => stop.abort(new Error('stop')))).rejects.toThrow('stop');
    await childIsGone();
  });

  test.each([
    ['missing_binary', '', { binary: '/no/such/agent' }, '/no/such/agent'],
    ['logged_out', 'echo "Error: Authentication required" >&2; exit 1', {}, 'cursor-agent login'],
    ['failed', 'echo "T: out of credit"', {}, 'out of credit'],
    ['failed', `printf '{"type":"assi'; kill -9 $$`, {}, 'SIGKILL'],
    ['failed', '', { cwd: '/no/such/folder' }, '/no/such/folder'],
  ])('fails with %s: %s %o', async (code, script, options, cause) => {
    await expect(standIn(script).run(options)).rejects.toMatchObject({
      code,
      message: expect.stringContaining(cause),
    });
  });
});

test('a CLI gets only the common variables, its own and those granted', () => {
  const from = { PATH: 'p', GITHUB_TOKEN: 't', ANTHROPIC_API_KEY: 'a', OPENAI_API_KEY: 'o', DB: 'd' };
  expect(runnerEnvironment('claude', from, ['DB'])).toEqual({
    PATH: 'p',
    ANTHROPIC_API_KEY: 'a',
    DB: 'd',
    PCHAT_GRANTED_ENV: 'DB',
  });
});
